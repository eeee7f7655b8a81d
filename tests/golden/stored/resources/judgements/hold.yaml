apiVersion: modelseal.dev/v1alpha1
kind: Judgement
metadata:
  name: hold
spec:
  claim: '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiaXNzdWVkQXQiOiIyMDI3LTAxLTAxVDE1OjI1OjA5WiIsInJlYXNvbiI6ImxpdGlnYXRpb24ifSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvaG9sZC92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIyYTBkMTVlMzdlOGIxOWMwZTI3Yzc1M2Q0MTdiNjRjMjk3OTIyZDQ2ZDY5NzQzZWE2NDQ3M2RlM2U3ZThjNmI5In0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEQCID1hRevqyB6xra2bE1xNuIEILBj1Javo9qY9U79TBvPTAiAVAKka8OLj4kubtsCJ7rlPq7FWgG14wPM3AE3DSjWPpQ=="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"vwHH+9dBnXNo1oHkbIC4+tFptTnhJnLAG6dqFveOIiI="}}}'
