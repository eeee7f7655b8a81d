apiVersion: modelseal.dev/v1alpha1
kind: Judgement
metadata:
  name: tombstone
spec:
  claim: '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYXV0aG9yaXR5IjoiYW4gZXJhc3VyZSByZXF1ZXN0IiwiZXJhc2VkIjoiNDAgcm93cyIsImlzc3VlZEF0IjoiMjAyNy0wMS0wMVQxNToyNTowOVoiLCJ1bnJlcGxheWFibGUiOlsidHJhaW5pbmciXX0sInByZWRpY2F0ZVR5cGUiOiJodHRwczovL21vZGVsc2VhbC5kZXYvY2xhaW1zL3RvbWJzdG9uZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIyYTBkMTVlMzdlOGIxOWMwZTI3Yzc1M2Q0MTdiNjRjMjk3OTIyZDQ2ZDY5NzQzZWE2NDQ3M2RlM2U3ZThjNmI5In0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQC0lWE4DHfbpTJJjHbbP+UwhQdKm3etJRpwlhEaeYkoegIga31B2zPNv99KiQ9+qKbrFju7xZd+VfRJL7Zsoc47THg="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"vwHH+9dBnXNo1oHkbIC4+tFptTnhJnLAG6dqFveOIiI="}}}'
