apiVersion: modelseal.dev/v1alpha1
kind: Judgement
metadata:
  name: declaration
spec:
  claim: '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiaXNzdWVkQXQiOiIyMDI3LTAxLTAxVDE1OjI1OjA5WiIsImxpY2VuY2UiOiJDQy1CWS1OQy00LjAifSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvZGVjbGFyYXRpb24vdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiMmEwZDE1ZTM3ZThiMTljMGUyN2M3NTNkNDE3YjY0YzI5NzkyMmQ0NmQ2OTc0M2VhNjQ0NzNkZTNlN2U4YzZiOSJ9LCJuYW1lIjoic3ViamVjdCJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQD7flanhfX7W+9V3OXE/YoYB25xOAk3wd+Yglkr282kPwIhAIfCBWijoDEd9b/YmfmyqidiqzyDpaQOKWqUcfO8BLIL"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lTpBx/4Sk89urwqI1YoxvR5DKtLzhihjyDiAXj/wqX4="}}}'
