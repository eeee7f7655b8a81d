apiVersion: modelseal.dev/v1alpha1
kind: Judgement
metadata:
  name: conflict
spec:
  claim: '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZmllbGQiOiJsaWNlbmNlIiwiaXNzdWVkQXQiOiIyMDI3LTAxLTAxVDE1OjI1OjA5WiIsInBvc2l0aW9ucyI6W3siZXZpZGVuY2UiOiJ0aGUgY2FyZCIsInZhbHVlIjoiTUlUIn0seyJldmlkZW5jZSI6InRoZSBhcmNoaXZlIiwidmFsdWUiOiJDQy1CWS00LjAifV19LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9jb25mbGljdC92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIyYTBkMTVlMzdlOGIxOWMwZTI3Yzc1M2Q0MTdiNjRjMjk3OTIyZDQ2ZDY5NzQzZWE2NDQ3M2RlM2U3ZThjNmI5In0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCICQv+iE5HeOl2Q7eVrhj1s3iH6/fJzRwE6Uvj/X/R9kPAiEAofgiH7oWVuf4ZLQGwGYsW1QojU0MY/VUqGVBkUT3f0I="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"vwHH+9dBnXNo1oHkbIC4+tFptTnhJnLAG6dqFveOIiI="}}}'
