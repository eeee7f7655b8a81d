apiVersion: modelseal.dev/v1alpha1
kind: Judgement
metadata:
  name: retirement
spec:
  claim: '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiaXNzdWVkQXQiOiIyMDI3LTAxLTAxVDE1OjI1OjA5WiIsInJlYXNvbiI6InJlcGxhY2VkIn0sInByZWRpY2F0ZVR5cGUiOiJodHRwczovL21vZGVsc2VhbC5kZXYvY2xhaW1zL3JldGlyZW1lbnQvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiMDMwMGNlM2FlZjdjY2JkZjA4ZjUwZDNlYWVhYWQ0YjBlNGQ1OTgzN2Q4M2I4ZDExNmRmNDJlNWMzNmIwOGVhYyJ9LCJuYW1lIjoic3ViamVjdCJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQD2xrlQc94lH7bc8ekuWRPlspeNGQE1b1ycTK69PpneegIgWA0NhPCbjIcFFhCznpFADAmGW/iF9Mmk+rjsU1jD+0Y="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lwgOqleSeV+a1E530XuKLXcgk33CjCVfzQu0lDj1PH0="}}}'
