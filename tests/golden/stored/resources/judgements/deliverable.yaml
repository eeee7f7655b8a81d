apiVersion: modelseal.dev/v1alpha1
kind: Judgement
metadata:
  name: deliverable
spec:
  claim: '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY29udHJhY3QiOiJzdGFuZGFyZCIsImlzc3VlZEF0IjoiMjAyNy0wMS0wMVQxNToyNTowOVoiLCJvYmxpZ2F0aW9uIjoic3VtbWFyeSJ9LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9kZWxpdmVyYWJsZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiI3NjFiN2FkOGFkNDM5YjI4NTVmY2JiNjExMzMxYzY0NmVmMDg3MGIwNjMxMjQ3YmJhM2YzMDI1Y2I2ZGY1YTUzIn0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQCGV2M+RlfkbBnPfbonpC8MpxnpHKrCgLo9AnT9bd5CwwIgN9H4765gHBGtjXFEKwMd6Dr/oauD6eZyC64cvN0DFxk="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"vwHH+9dBnXNo1oHkbIC4+tFptTnhJnLAG6dqFveOIiI="}}}'
