apiVersion: modelseal.dev/v1alpha1
kind: Judgement
metadata:
  name: reinstatement
spec:
  claim: '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiaXNzdWVkQXQiOiIyMDI3LTAxLTAxVDE1OjI1OjA5WiIsInJlYXNvbiI6ImNvbnNlbnQgd2FzIGdpdmVuIGFnYWluIiwid2l0aGRyYXdhbCI6ImNvbnNlbnQifSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvcmVpbnN0YXRlbWVudC92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIyYTBkMTVlMzdlOGIxOWMwZTI3Yzc1M2Q0MTdiNjRjMjk3OTIyZDQ2ZDY5NzQzZWE2NDQ3M2RlM2U3ZThjNmI5In0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEQCIELW7gjxelMFMZC/RdMpTI1VOSoMSOKVp4lgPYTscEKNAiApnbNqziON0DAhGxulEH7C13UmqyxY9kwHMWvCxIWYsQ=="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"vwHH+9dBnXNo1oHkbIC4+tFptTnhJnLAG6dqFveOIiI="}}}'
