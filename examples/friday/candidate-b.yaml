apiVersion: modelseal.dev/v1alpha1
kind: ModelRelease
metadata:
  name: triage-r6
  namespace: prod
spec:
  bundle: sha256:4158b240ad88d11b71016ab09a19059d0b8cbda731ebc4486c87a86a5b9bbb6b
  records:
  - '{"bundle":{"config":{"triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd":{"calibration.json":{"digest":"sha256:3ddb51abd19b7835cb44021545fbb95bfa8bd2801e8f4664a033f29390f1d273","role":"calibration","size":21}}},"model":"triage","roots":{"models":{"files":{"model.safetensors":{"digest":"sha256:c8beb5052ee431c30c6b663d58ffe22d029ffc9a46f64f2464bd0e4b22daeaac","role":"weights","size":17},"tokenizer.json":{"digest":"sha256:ea3c9e7195a1da0c0a2ec5e17b9534555b99491ba913c8a5d374cda0e7f4b392","role":"tokenizer","size":35}},"source":"models-source","subPath":"r6"}},"serving":{"spec":{"containers":[{"image":"registry.example/triage@sha256:0f916789d300a986c41cdb23c248926aaec1f73a9bbae0a7efae074f16480baf","name":"server","volumeMounts":[{"mountPath":"/models","name":"models","readOnly":true},{"mountPath":"/config","name":"config"}]}],"volumes":[{"configMap":{"name":"triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd"},"name":"config"},{"emptyDir":{},"name":"models"},{"name":"models-source","persistentVolumeClaim":{"claimName":"models"}}]}}},"edges":[{"role":"calibration","to":"sha256:4900a711eb465ee2cc0e48f2a837bbf48c31ec1ef8a078d1a92aad5ceabd98e6","type":"component"},{"role":"image","to":"sha256:480f4f23815bced218af2125b42f8b2d0df9caec01f670afef3477a2c006232c","type":"component"},{"role":"tokenizer","to":"sha256:c3e79bd9bce5d3ac9efd8456293cd98529812127c8bb9f83974e9355b9696dcc","type":"component"},{"role":"weights","to":"sha256:009f534ddc44a8f7dd28e7957d52f4fadc753f656f353d6d310b05d69437595d","type":"component"}],"kind":"bundle","name":"triage-r6","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:0f916789d300a986c41cdb23c248926aaec1f73a9bbae0a7efae074f16480baf","kind":"image","name":"triage-image","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:3ddb51abd19b7835cb44021545fbb95bfa8bd2801e8f4664a033f29390f1d273","kind":"calibration","name":"calibration","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:84e46cec773698560e02e0b522ad406ecd93289e60f235c44861f78cdecbaab1","kind":"recipe","name":"recipe","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:9f4d10730006eef4bf802559e1f26a254ad4eb11b8d0eff66ace8ffb4d1c12bb","kind":"dataset","licence":"CC-BY-4.0","name":"helpdesk","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:c778783227800c8744db2bfac4e9bf570f046edb841cbd6dc7e01ba9b2b8a262","kind":"dataset","licence":"CC-BY-4.0","name":"held-out","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:c8beb5052ee431c30c6b663d58ffe22d029ffc9a46f64f2464bd0e4b22daeaac","edges":[{"to":"sha256:035974ff8b9b3f4f28a736c0bf171dac0b1413e6aabfa4b8be4e9cf0695bd362","type":"produced-by"}],"kind":"weights","name":"weights","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:ea3c9e7195a1da0c0a2ec5e17b9534555b99491ba913c8a5d374cda0e7f4b392","kind":"tokenizer","name":"tokenizer","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:ed183d67207df065a11e1289f19d34cc2abbc5448dea952683cfe9728c342b95","kind":"code","name":"train.py","schema":"modelseal.dev/record/v1"}'
  - '{"edges":[{"to":"sha256:eab9bec8ac61075217c47ae682978d2ac2eed9e5db118b633a0082f4eb32b8ea","type":"trained-on"},{"to":"sha256:182dfc4e83231b65d26db36c2b4e3b0712cb7f8b90792ad3cbf3c29cd5b7ab08","type":"used-code"},{"to":"sha256:eda0cd475ee569af43e2eb722bc3e51d2b2bf47700892d0f083909812a4977c0","type":"used-recipe"}],"kind":"transformation","name":"train","schema":"modelseal.dev/record/v1"}'
  claims:
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY29udHJhY3QiOiJ0cmlhZ2UiLCJldmlkZW5jZSI6WyJzaGEyNTY6MTg1YjI2OWI0YTFmYmE3ZDU1MDgxMTJjYTNmYzllYjQ5OWI4Yjg1YzIxZTAxNGU2YTQ4ZGIyYjQxZTA3NGEzYyJdLCJpc3N1ZWRBdCI6IjIwMjYtMDgtMjhUMTU6MDA6MDBaIiwibm90QWZ0ZXIiOiIyMDI2LTExLTI2VDE1OjAwOjAwWiIsInJldmlzaW9uIjoxLCJzdG9wUGxhbiI6dHJ1ZSwidXNlIjoiZG9jdW1lbnQtdHJpYWdlIn0sInByZWRpY2F0ZVR5cGUiOiJodHRwczovL21vZGVsc2VhbC5kZXYvY2xhaW1zL2FwcHJvdmFsL3YxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6IjQxNThiMjQwYWQ4OGQxMWI3MTAxNmFiMDlhMTkwNTlkMGI4Y2JkYTczMWViYzQ0ODZjODdhODZhNWI5YmJiNmIifSwibmFtZSI6InRyaWFnZS1yNiJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQDrGj3V9joxURaODs26Cu5oK8MRuu/lutKFRtlsF9l21AIhALDe4vCkijwrCMn7O7P1O1U7ibakPBgADTnCYHSW8gDc"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"Xy9JqtVmj+H2Zy9uUc5N1bJOG0gYIATZ1Tw2EWp1WPI="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY2FzZXMiOjEyMDAsImhlbGRPdXQiOiJzaGEyNTY6OWEzMWMxNmQ4NDExYzRjMzU4YzRhNTJmZDNiOTNlYmJiOWNkOWE0NmU4YWUzNmJjNjdiN2JlNTU4MzAzMzYyNiIsImlzc3VlZEF0IjoiMjAyNi0wOC0yOFQxNTowMDowMFoiLCJraW5kIjoiYWNjdXJhY3kiLCJtZXRyaWNzIjp7Im1hY3JvX2YxIjowLjg4fSwicnVicmljIjoic2hhMjU2OjVlNzEwZmMxMDM0YjYwMGZiYTZjNWZhYzNkYWQ3ZTMzMDFlN2IyMTE3ZTcxYTkxOWVjMzVlODE4YmRhNzcwNmUiLCJ1c2UiOiJkb2N1bWVudC10cmlhZ2UifSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvZXZhbHVhdGlvbi92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiI0MTU4YjI0MGFkODhkMTFiNzEwMTZhYjA5YTE5MDU5ZDBiOGNiZGE3MzFlYmM0NDg2Yzg3YTg2YTViOWJiYjZiIn0sIm5hbWUiOiJ0cmlhZ2UtcjYifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIEHjowBv7+k/xcyh3q2xSaMKWFnj1NnZDzsgFU2oaAaxAiEAjCQ2P8qJMJebx7/2sHyT/AMddcXstbOWgqJdL7PII5M="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"OR8NXN57XcvGkk/5xFrsfa6GmQ/8VU5ng2/gWsaR50I="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYnVpbGREZWZpbml0aW9uIjp7ImJ1aWxkVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9idWlsZC92MSIsImV4dGVybmFsUGFyYW1ldGVycyI6eyJ0cmFuc2Zvcm1hdGlvbiI6InRyYWluIn0sInJlc29sdmVkRGVwZW5kZW5jaWVzIjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiODRlNDZjZWM3NzM2OTg1NjBlMDJlMGI1MjJhZDQwNmVjZDkzMjg5ZTYwZjIzNWM0NDg2MWY3OGNkZWNiYWFiMSJ9LCJuYW1lIjoicmVjaXBlIn0seyJkaWdlc3QiOnsic2hhMjU2IjoiOWY0ZDEwNzMwMDA2ZWVmNGJmODAyNTU5ZTFmMjZhMjU0YWQ0ZWIxMWI4ZDBlZmY2NmFjZThmZmI0ZDFjMTJiYiJ9LCJuYW1lIjoiaGVscGRlc2sifSx7ImRpZ2VzdCI6eyJzaGEyNTYiOiJlZDE4M2Q2NzIwN2RmMDY1YTExZTEyODlmMTlkMzRjYzJhYmJjNTQ0OGRlYTk1MjY4M2NmZTk3MjhjMzQyYjk1In0sIm5hbWUiOiJ0cmFpbi5weSJ9XX0sInJ1bkRldGFpbHMiOnsiYnVpbGRlciI6eyJpZCI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9idWlsZGVycy9jbGkifX19LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9zbHNhLmRldi9wcm92ZW5hbmNlL3YxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6ImM4YmViNTA1MmVlNDMxYzMwYzZiNjYzZDU4ZmZlMjJkMDI5ZmZjOWE0NmY2NGYyNDY0YmQwZTRiMjJkYWVhYWMifSwibmFtZSI6IndlaWdodHMifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQCzSg6EFHR416hw+Rml2+8GYrXWOSpPvgVF0bs9dLC50gIhAIV5MrLAH6e2NmTYqJv2iMDf624Bs6JpnBDKMWGzaYIv"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"Z7MO3xE0Kc81Gv0e1ESRBvIS0/uYgiu/EulJ2BvsYkM="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjYtMDgtMjhUMTU6MDA6MDBaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsIm5vdEFmdGVyIjoiMjAyNy0wOC0wMVQwMDowMDowMFoiLCJ1c2VzIjpbImRvY3VtZW50LXRyaWFnZSJdfSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvZGF0YS11c2UvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiOWY0ZDEwNzMwMDA2ZWVmNGJmODAyNTU5ZTFmMjZhMjU0YWQ0ZWIxMWI4ZDBlZmY2NmFjZThmZmI0ZDFjMTJiYiJ9LCJuYW1lIjoiaGVscGRlc2sifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQC1zOG6+ZT5PUsIcln2WouHIAhNgDCJgIUOj04IsBqNXgIgOX6K+B7Ym3Bi+0DulIZKiqLsiDbaCOTVYrmW537eKM0="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"1efHJOyi02tbfvS+HdqTrrip1Yh9Dk5VK5U8E+8Axk8="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjYtMDgtMjhUMTU6MDA6MDBaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsIm5vdEFmdGVyIjoiMjAyNy0wOC0wMVQwMDowMDowMFoiLCJ1c2VzIjpbImRvY3VtZW50LXRyaWFnZSJdfSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvZGF0YS11c2UvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiYzc3ODc4MzIyNzgwMGM4NzQ0ZGIyYmZhYzRlOWJmNTcwZjA0NmVkYjg0MWNiZDZkYzdlMDFiYTliMmI4YTI2MiJ9LCJuYW1lIjoiaGVsZC1vdXQifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQCKOY+Z0Dtw+mbUHHXBGU97woUpX1JEKnLG0qlsfGSS9AIgDxJAfjuPIoWrd2MFbsK/7FS7J0/0xZv4ck6b2xrNeGk="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"1efHJOyi02tbfvS+HdqTrrip1Yh9Dk5VK5U8E+8Axk8="}}}'
  config:
  - name: triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd
    data:
      calibration.json: |
        {"temperature": 1.3}
    binaryData: {}
---
apiVersion: modelseal.dev/v1alpha1
kind: ModelRelease
metadata:
  name: triage-r8
  namespace: prod
spec:
  bundle: sha256:712bb5322ece0f928c4204ee77cc0f2d4ef9eca05f4ae0e5841fab68272d1232
  records:
  - '{"bundle":{"config":{"triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd":{"calibration.json":{"digest":"sha256:3ddb51abd19b7835cb44021545fbb95bfa8bd2801e8f4664a033f29390f1d273","role":"calibration","size":21}}},"model":"triage","roots":{"models":{"files":{"model.safetensors":{"digest":"sha256:484458d4a4883b68daa926d54fb4d24d84f18aec9bd1d3fd1081eefe79cd2024","role":"weights","size":17},"tokenizer.json":{"digest":"sha256:dceb7778ce30252624d1928b933158ab815b4a59c53d9fb75e7f873b7511f085","role":"tokenizer","size":36}},"source":"models-source","subPath":"r8"}},"serving":{"spec":{"containers":[{"image":"registry.example/triage@sha256:0f916789d300a986c41cdb23c248926aaec1f73a9bbae0a7efae074f16480baf","name":"server","volumeMounts":[{"mountPath":"/models","name":"models","readOnly":true},{"mountPath":"/config","name":"config"}]}],"volumes":[{"configMap":{"name":"triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd"},"name":"config"},{"emptyDir":{},"name":"models"},{"name":"models-source","persistentVolumeClaim":{"claimName":"models"}}]}}},"edges":[{"role":"calibration","to":"sha256:4900a711eb465ee2cc0e48f2a837bbf48c31ec1ef8a078d1a92aad5ceabd98e6","type":"component"},{"role":"image","to":"sha256:480f4f23815bced218af2125b42f8b2d0df9caec01f670afef3477a2c006232c","type":"component"},{"role":"tokenizer","to":"sha256:bb2603af9259e0b8eae58c1e2d04d90cd49e9c5868ce3bfe5afbf51b00cac396","type":"component"},{"role":"weights","to":"sha256:5d0655372585096cacbb7bd3b79292f22fceb9886635acbf5e0fdb028a4153a7","type":"component"}],"kind":"bundle","name":"triage-r8","schema":"modelseal.dev/record/v1"}'
  - '{"bundle":{"config":{"triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd":{"calibration.json":{"digest":"sha256:3ddb51abd19b7835cb44021545fbb95bfa8bd2801e8f4664a033f29390f1d273","role":"calibration","size":21}}},"model":"triage","roots":{"models":{"files":{"model.safetensors":{"digest":"sha256:484458d4a4883b68daa926d54fb4d24d84f18aec9bd1d3fd1081eefe79cd2024","role":"weights","size":17},"tokenizer.json":{"digest":"sha256:ea3c9e7195a1da0c0a2ec5e17b9534555b99491ba913c8a5d374cda0e7f4b392","role":"tokenizer","size":35}},"source":"models-source","subPath":"r7"}},"serving":{"spec":{"containers":[{"image":"registry.example/triage@sha256:0f916789d300a986c41cdb23c248926aaec1f73a9bbae0a7efae074f16480baf","name":"server","volumeMounts":[{"mountPath":"/models","name":"models","readOnly":true},{"mountPath":"/config","name":"config"}]}],"volumes":[{"configMap":{"name":"triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd"},"name":"config"},{"emptyDir":{},"name":"models"},{"name":"models-source","persistentVolumeClaim":{"claimName":"models"}}]}}},"edges":[{"role":"calibration","to":"sha256:4900a711eb465ee2cc0e48f2a837bbf48c31ec1ef8a078d1a92aad5ceabd98e6","type":"component"},{"role":"image","to":"sha256:480f4f23815bced218af2125b42f8b2d0df9caec01f670afef3477a2c006232c","type":"component"},{"role":"tokenizer","to":"sha256:c3e79bd9bce5d3ac9efd8456293cd98529812127c8bb9f83974e9355b9696dcc","type":"component"},{"role":"weights","to":"sha256:5d0655372585096cacbb7bd3b79292f22fceb9886635acbf5e0fdb028a4153a7","type":"component"}],"kind":"bundle","name":"triage-r7","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:0f916789d300a986c41cdb23c248926aaec1f73a9bbae0a7efae074f16480baf","kind":"image","name":"triage-image","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:27174a3d4ab3329d0f4180aa3ae10039a2afe1d317e429fc3d9a011733102214","kind":"dataset","licence":"CC-BY-4.0","name":"partner-inbox","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:3ddb51abd19b7835cb44021545fbb95bfa8bd2801e8f4664a033f29390f1d273","kind":"calibration","name":"calibration","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:484458d4a4883b68daa926d54fb4d24d84f18aec9bd1d3fd1081eefe79cd2024","edges":[{"to":"sha256:6bbee1cc846f2f20b4373580c872d8c627570e79e5d950136a58d033feeb510b","type":"produced-by"}],"kind":"weights","name":"weights","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:62ac693fa93ca8c7b9a87ccd78df0d6408ec3ebfed17675b4678ebd5821e4519","kind":"recipe","name":"recipe","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:9f4d10730006eef4bf802559e1f26a254ad4eb11b8d0eff66ace8ffb4d1c12bb","kind":"dataset","licence":"CC-BY-4.0","name":"helpdesk","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:c778783227800c8744db2bfac4e9bf570f046edb841cbd6dc7e01ba9b2b8a262","kind":"dataset","licence":"CC-BY-4.0","name":"held-out","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:dceb7778ce30252624d1928b933158ab815b4a59c53d9fb75e7f873b7511f085","kind":"tokenizer","name":"tokenizer","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:ed183d67207df065a11e1289f19d34cc2abbc5448dea952683cfe9728c342b95","kind":"code","name":"train.py","schema":"modelseal.dev/record/v1"}'
  - '{"edges":[{"to":"sha256:d76dd3437064a1bd6cb3fd7a1d28ec59e8f02b297a06ee2ed2f7a4a99c91ed6b","type":"trained-on"},{"to":"sha256:eab9bec8ac61075217c47ae682978d2ac2eed9e5db118b633a0082f4eb32b8ea","type":"trained-on"},{"to":"sha256:182dfc4e83231b65d26db36c2b4e3b0712cb7f8b90792ad3cbf3c29cd5b7ab08","type":"used-code"},{"to":"sha256:83dd52ca0b0c38eb7c791014245dc40524c50d9014da1c2866c931c0db92675b","type":"used-recipe"}],"kind":"transformation","name":"train","schema":"modelseal.dev/record/v1"}'
  claims:
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY29udHJhY3QiOiJ0cmlhZ2UiLCJldmlkZW5jZSI6WyJzaGEyNTY6NDIyYzk5NGMzMGE0NTM4MjE0ZjI0OTAxMmFlZTMxZDczOWI5YWI0ZGE5MTA4NzRmYTFkYTZiNWFhMDgyYTRhZCJdLCJpc3N1ZWRBdCI6IjIwMjYtMDgtMjhUMTU6MDA6MDBaIiwibm90QWZ0ZXIiOiIyMDI2LTExLTI2VDE1OjAwOjAwWiIsInJldmlzaW9uIjoxLCJyb2xsYmFjayI6InNoYTI1Njo0MTU4YjI0MGFkODhkMTFiNzEwMTZhYjA5YTE5MDU5ZDBiOGNiZGE3MzFlYmM0NDg2Yzg3YTg2YTViOWJiYjZiIiwidXNlIjoiZG9jdW1lbnQtdHJpYWdlIn0sInByZWRpY2F0ZVR5cGUiOiJodHRwczovL21vZGVsc2VhbC5kZXYvY2xhaW1zL2FwcHJvdmFsL3YxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6ImNiMTI4M2FlYjEzN2I2Y2FiZjQ0NWVkNDVjMDk2NDY4YTE0NjEzZDMwZjMzNjllZDEyZjFhNGNjZGNiNDVmZTYifSwibmFtZSI6InRyaWFnZS1yNyJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQDgqA0LEYw4Ndx0Sz3/k6lIi2OfBE8khUUjrOB6r9UNngIhANOytYctNsMfwZAWLxwoUhlDFzkXzSppVJTN3mbxQvTN"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"Xy9JqtVmj+H2Zy9uUc5N1bJOG0gYIATZ1Tw2EWp1WPI="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY2FzZXMiOjEyMDAsImhlbGRPdXQiOiJzaGEyNTY6OWEzMWMxNmQ4NDExYzRjMzU4YzRhNTJmZDNiOTNlYmJiOWNkOWE0NmU4YWUzNmJjNjdiN2JlNTU4MzAzMzYyNiIsImlzc3VlZEF0IjoiMjAyNi0wOC0yOFQxNTowMDowMFoiLCJraW5kIjoiYWNjdXJhY3kiLCJtZXRyaWNzIjp7Im1hY3JvX2YxIjowLjkxfSwicnVicmljIjoic2hhMjU2OjVlNzEwZmMxMDM0YjYwMGZiYTZjNWZhYzNkYWQ3ZTMzMDFlN2IyMTE3ZTcxYTkxOWVjMzVlODE4YmRhNzcwNmUiLCJ1c2UiOiJkb2N1bWVudC10cmlhZ2UifSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvZXZhbHVhdGlvbi92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiJjYjEyODNhZWIxMzdiNmNhYmY0NDVlZDQ1YzA5NjQ2OGExNDYxM2QzMGYzMzY5ZWQxMmYxYTRjY2RjYjQ1ZmU2In0sIm5hbWUiOiJ0cmlhZ2UtcjcifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQDVtWlDGptZ/Oofurtxbifd5LGva1lcIGLzTACv4iPiGAIhALndVo1l4Su7GU0ZS4D8qSYjsEC+N4Rhq8e4FhyP36vL"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"OR8NXN57XcvGkk/5xFrsfa6GmQ/8VU5ng2/gWsaR50I="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYnVpbGREZWZpbml0aW9uIjp7ImJ1aWxkVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9idWlsZC92MSIsImV4dGVybmFsUGFyYW1ldGVycyI6eyJ0cmFuc2Zvcm1hdGlvbiI6InRyYWluIn0sInJlc29sdmVkRGVwZW5kZW5jaWVzIjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiMjcxNzRhM2Q0YWIzMzI5ZDBmNDE4MGFhM2FlMTAwMzlhMmFmZTFkMzE3ZTQyOWZjM2Q5YTAxMTczMzEwMjIxNCJ9LCJuYW1lIjoicGFydG5lci1pbmJveCJ9LHsiZGlnZXN0Ijp7InNoYTI1NiI6IjYyYWM2OTNmYTkzY2E4YzdiOWE4N2NjZDc4ZGYwZDY0MDhlYzNlYmZlZDE3Njc1YjQ2NzhlYmQ1ODIxZTQ1MTkifSwibmFtZSI6InJlY2lwZSJ9LHsiZGlnZXN0Ijp7InNoYTI1NiI6IjlmNGQxMDczMDAwNmVlZjRiZjgwMjU1OWUxZjI2YTI1NGFkNGViMTFiOGQwZWZmNjZhY2U4ZmZiNGQxYzEyYmIifSwibmFtZSI6ImhlbHBkZXNrIn0seyJkaWdlc3QiOnsic2hhMjU2IjoiZWQxODNkNjcyMDdkZjA2NWExMWUxMjg5ZjE5ZDM0Y2MyYWJiYzU0NDhkZWE5NTI2ODNjZmU5NzI4YzM0MmI5NSJ9LCJuYW1lIjoidHJhaW4ucHkifV19LCJydW5EZXRhaWxzIjp7ImJ1aWxkZXIiOnsiaWQiOiJodHRwczovL21vZGVsc2VhbC5kZXYvYnVpbGRlcnMvY2xpIn19fSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vc2xzYS5kZXYvcHJvdmVuYW5jZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiI0ODQ0NThkNGE0ODgzYjY4ZGFhOTI2ZDU0ZmI0ZDI0ZDg0ZjE4YWVjOWJkMWQzZmQxMDgxZWVmZTc5Y2QyMDI0In0sIm5hbWUiOiJ3ZWlnaHRzIn1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIASCBSN4aESyiGloAuJ/shvMpbcsRKtnxDNOezhKUiOLAiEA6yhkmu0jE7dg0pcAeagHOW/iEnC2W2N9oyvSU4pOZfQ="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"Z7MO3xE0Kc81Gv0e1ESRBvIS0/uYgiu/EulJ2BvsYkM="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjYtMDgtMjhUMTU6MDA6MDBaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsIm5vdEFmdGVyIjoiMjAyNi0wOC0yOVQwMDowMDowMFoiLCJ1c2VzIjpbImRvY3VtZW50LXRyaWFnZSJdfSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvZGF0YS11c2UvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiMjcxNzRhM2Q0YWIzMzI5ZDBmNDE4MGFhM2FlMTAwMzlhMmFmZTFkMzE3ZTQyOWZjM2Q5YTAxMTczMzEwMjIxNCJ9LCJuYW1lIjoicGFydG5lci1pbmJveCJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQDuxnOedTdc2hiK1O3Oz7RGBYKEdhSSToRtTEshS8MQNQIhANC9Jfg0qzHgsxNtkLtUosXMz1Q+HX5NF8Kg1Y3fp2PJ"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"1efHJOyi02tbfvS+HdqTrrip1Yh9Dk5VK5U8E+8Axk8="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjYtMDgtMjhUMTU6MDA6MDBaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsIm5vdEFmdGVyIjoiMjAyNy0wOC0wMVQwMDowMDowMFoiLCJ1c2VzIjpbImRvY3VtZW50LXRyaWFnZSJdfSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvZGF0YS11c2UvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiOWY0ZDEwNzMwMDA2ZWVmNGJmODAyNTU5ZTFmMjZhMjU0YWQ0ZWIxMWI4ZDBlZmY2NmFjZThmZmI0ZDFjMTJiYiJ9LCJuYW1lIjoiaGVscGRlc2sifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQC+K/OY7WHX0C1oqI+rGnglckVeSpAyOBarTbLhbvy74AIhAJlAaZKePwCQkSC0rtR4bMelq1cY+WDwfAtHWMVmb8jl"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"1efHJOyi02tbfvS+HdqTrrip1Yh9Dk5VK5U8E+8Axk8="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjYtMDgtMjhUMTU6MDA6MDBaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsIm5vdEFmdGVyIjoiMjAyNy0wOC0wMVQwMDowMDowMFoiLCJ1c2VzIjpbImRvY3VtZW50LXRyaWFnZSJdfSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvZGF0YS11c2UvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiYzc3ODc4MzIyNzgwMGM4NzQ0ZGIyYmZhYzRlOWJmNTcwZjA0NmVkYjg0MWNiZDZkYzdlMDFiYTliMmI4YTI2MiJ9LCJuYW1lIjoiaGVsZC1vdXQifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQDiwejmLsEUSlC+3McOnJSrRxOK5koaIurkN9Ywkm2PRAIgHGAnwx3s+AHSbynIy3ysb42G+c/rX17C5tPvco8Sqx8="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"1efHJOyi02tbfvS+HdqTrrip1Yh9Dk5VK5U8E+8Axk8="}}}'
  config:
  - name: triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd
    data:
      calibration.json: |
        {"temperature": 1.3}
    binaryData: {}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd
  namespace: prod
immutable: true
data:
  calibration.json: |
    {"temperature": 1.3}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pins-sha256-09b7d16a3fe48aeeaaffec2d1103279cd9f1cd61edfe0b965bf49ab8cccefb4a
  namespace: prod
immutable: true
data:
  models.json: '{"files":{"model.safetensors":{"digest":"sha256:484458d4a4883b68daa926d54fb4d24d84f18aec9bd1d3fd1081eefe79cd2024","size":17},"tokenizer.json":{"digest":"sha256:dceb7778ce30252624d1928b933158ab815b4a59c53d9fb75e7f873b7511f085","size":36}},"schema":"modelseal.dev/pins/v1"}'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: triage
  namespace: prod
spec:
  replicas: 2
  selector:
    matchLabels:
      app: triage
  template:
    metadata:
      labels:
        app: triage
      annotations:
        modelseal.dev/bundle: sha256:712bb5322ece0f928c4204ee77cc0f2d4ef9eca05f4ae0e5841fab68272d1232
    spec:
      containers:
      - name: server
        image: registry.example/triage@sha256:0f916789d300a986c41cdb23c248926aaec1f73a9bbae0a7efae074f16480baf
        ports:
        - containerPort: 8080
        volumeMounts:
        - mountPath: /models
          name: models
          readOnly: true
        - mountPath: /config
          name: config
      volumes:
      - configMap:
          name: triage-config-sha256-9f939ffe7753c3a5a57289a9c0f273062af91794c2662edee3cd16949ebba1bd
        name: config
      - emptyDir: {}
        name: models
      - name: models-source
        persistentVolumeClaim:
          claimName: models
      - name: modelseal-pins
        configMap:
          name: pins-sha256-09b7d16a3fe48aeeaaffec2d1103279cd9f1cd61edfe0b965bf49ab8cccefb4a
      initContainers:
      - name: modelseal-pin-check
        image: registry.example/modelseal@sha256:f2072892d25583f23de409c3f1e0f0f5dcd2f31b51c3f657a858b268a6f4410d
        resources:
          requests:
            cpu: 100m
            memory: 64Mi
          limits:
            memory: 512Mi
        terminationMessagePolicy: FallbackToLogsOnError
        command:
        - modelseal-pin-check
        args:
        - --copy
        - models
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        volumeMounts:
        - name: modelseal-pins
          mountPath: /modelseal/pins
          readOnly: true
        - name: models-source
          mountPath: /modelseal/source/models
          readOnly: true
          subPath: r8
        - name: models
          mountPath: /modelseal/target/models
