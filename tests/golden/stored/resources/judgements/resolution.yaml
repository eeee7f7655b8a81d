apiVersion: modelseal.dev/v1alpha1
kind: Judgement
metadata:
  name: resolution
spec:
  claim: '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiaXNzdWVkQXQiOiIyMDI3LTAxLTAxVDE1OjI1OjA5WiIsInJlYXNvbiI6ImFza2VkIiwidmFsdWUiOiJNSVQifSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvcmVzb2x1dGlvbi92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiI3NWFiYmYzMGVhNGViZWIwYmJiOTkxNDFkMDE4ZGFjNTkyMWJkN2FiM2Y2MDVmMjM3MDRhY2U5ODNkZWQ1MGVlIn0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQC7/0U5JODZYslswbSdC9YGYoCHZ84BDEjQ2qC7I+Uv4gIhAKpb75UDC8Qf58zF8ty4GFlvcRgvJ9GYN5UP3NbaOZDx"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"vwHH+9dBnXNo1oHkbIC4+tFptTnhJnLAG6dqFveOIiI="}}}'
