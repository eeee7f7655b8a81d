apiVersion: modelseal.dev/v1alpha1
kind: Judgement
metadata:
  name: rejection
spec:
  claim: '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiaXNzdWVkQXQiOiIyMDI3LTAxLTAxVDE1OjI1OjA5WiIsInJlYXNvbiI6InRvbyBzbG93In0sInByZWRpY2F0ZVR5cGUiOiJodHRwczovL21vZGVsc2VhbC5kZXYvY2xhaW1zL3JlamVjdGlvbi92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIwMzAwY2UzYWVmN2NjYmRmMDhmNTBkM2VhZWFhZDRiMGU0ZDU5ODM3ZDgzYjhkMTE2ZGY0MmU1YzM2YjA4ZWFjIn0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIBTN30EFD/ivG9xY/3XQ/3lxAJn2Zo3UHXqNibHP1+9GAiEA/9f9NOiGEWA5hm59/h3ThCtHWGltkKYkw1r6nNedono="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lwgOqleSeV+a1E530XuKLXcgk33CjCVfzQu0lDj1PH0="}}}'
