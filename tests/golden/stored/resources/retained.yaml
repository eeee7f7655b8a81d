apiVersion: modelseal.dev/v1alpha1
kind: Retention
metadata:
  name: release-002ffea38826de4de728
  namespace: modelseal
spec:
  release:
    namespace: prod
    name: r6
    model: triage
    release:
      bundle: sha256:002ffea38826de4de72861cd09a705b20e0bdad72160059c00b038f61b9baec4
      records:
      - '{"bundle":{"config":{"triage-sha256-70b046594775924795756fb4befc497fec07ca5909f660f544fb08194d747a9d":{"calibration.json":{"digest":"sha256:e474f417127c1f5d8afa58be00e47046b05195364dd636846da15590579c9178","role":"calibration","size":14}}},"model":"triage","roots":{"models":{"files":{"head.json":{"digest":"sha256:2ad3486c79946bc04b3d3986b0ce11b784c33457ebe397ec9713fc8f4f593e40","role":"adapter","size":7},"model.onnx":{"digest":"sha256:9ff94c3eb0c1d350b76101c553e6e70c1178b96fc7fd738182e39e2a3f1b9ebe","role":"weights","size":7},"tokenizer.json":{"digest":"sha256:c804be2c75179ad7e2f992264dd8adde6a71e3b94c9f4eef9ff7bf118ea7e2a5","role":"tokenizer","size":12}},"source":"store"}},"serving":{"spec":{"containers":[{"args":["--models","/models"],"env":[{"name":"THREADS","value":"1"}],"image":"registry.example/triage@sha256:911cb79c4ac8117d1d22249467e31e7d47fa9f7ef85be75b2f9136bfff6f77e8","name":"server","volumeMounts":[{"mountPath":"/models","name":"models","readOnly":true},{"mountPath":"/config","name":"config"}]}],"volumes":[{"configMap":{"name":"triage-sha256-70b046594775924795756fb4befc497fec07ca5909f660f544fb08194d747a9d"},"name":"config"},{"emptyDir":{},"name":"models"},{"name":"store","persistentVolumeClaim":{"claimName":"models"}}]}}},"edges":[{"role":"adapter","to":"sha256:312b947494520fd37101d2e891ff4535d89c5a0e63edb5474e54b7fce249891d","type":"component"},{"role":"calibration","to":"sha256:7baccc07d7ca25de6d76ca4d8a332cc6a3d783864a2f10b1912b28ec689dc586","type":"component"},{"role":"image","to":"sha256:aad2f25c808a0fb3c085ef7144de747e1dad60d9096f7ab02e1cdf888cfd57b0","type":"component"},{"role":"tokenizer","to":"sha256:486a7b3c3ca76e6ef05d46384e1659e75774d42f66d9c72703a5e71410894fc6","type":"component"},{"role":"weights","to":"sha256:818ba25d8e6e6e58d1920ef2815b3a25b1838b8bb1a8d9e1556c39a2bc6aeec4","type":"component"}],"kind":"bundle","name":"r6","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:12e8aecd5b05a5139654507f7bb2cf0c4e2f77c485a5ade7a5b8d1d29883e8f2","kind":"dataset","licence":"CC-BY-4.0","name":"shared-source","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:941e596ec9af9f446cbe4ce06133d654e4ca30e9b5cb03e28ac8c337a358303d","kind":"dataset","licence":"CC-BY-4.0","name":"source-r6","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:ed183d67207df065a11e1289f19d34cc2abbc5448dea952683cfe9728c342b95","kind":"code","name":"train.py","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:1a81bc3fd298d0ef9690472d1d4b0f26142b15812fb2e73d39475b9297c0a64d","kind":"recipe","name":"recipe-r6","schema":"modelseal.dev/record/v1"}'
      - '{"edges":[{"to":"sha256:50ed521aff7ee86a3341eeb37719f6d81312ef7e41a632629ec39775aa05048e","type":"derived-from"},{"to":"sha256:7c01c2e2cf5db4a01142fd3120ce18d8cae632698cc356ece46a37d12b47da51","type":"derived-from"}],"kind":"transformation","name":"prepare-r6","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:e7e6197b2520d44759737a64e8abbed7a5196d2d2980d17f257c5ffc7997fcaa","edges":[{"to":"sha256:c4c96ba825576988458b8cd5e0eee20e04d9be7ed71fb4513f741e44b33a8acf","type":"produced-by"}],"kind":"dataset","name":"prepared-r6","schema":"modelseal.dev/record/v1"}'
      - '{"edges":[{"to":"sha256:818ba25d8e6e6e58d1920ef2815b3a25b1838b8bb1a8d9e1556c39a2bc6aeec4","type":"derived-from"},{"to":"sha256:3a50dd2e7ada91640c6e8f98d040b7630a6af2604a65165712f6f15675c5433d","type":"trained-on"},{"to":"sha256:182dfc4e83231b65d26db36c2b4e3b0712cb7f8b90792ad3cbf3c29cd5b7ab08","type":"used-code"},{"to":"sha256:364ea4d3873be1131dd3c86dc2625b232af856fb5f46ff4b533419183971fab5","type":"used-recipe"}],"kind":"transformation","name":"train-r6","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:9ff94c3eb0c1d350b76101c553e6e70c1178b96fc7fd738182e39e2a3f1b9ebe","kind":"weights","name":"encoder","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:2ad3486c79946bc04b3d3986b0ce11b784c33457ebe397ec9713fc8f4f593e40","edges":[{"to":"sha256:cf8afda8df3f27c9f5b78ea89979e6078942b56179560d514baa719208c69d79","type":"produced-by"}],"kind":"adapter","name":"head-r6","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:c804be2c75179ad7e2f992264dd8adde6a71e3b94c9f4eef9ff7bf118ea7e2a5","kind":"tokenizer","name":"tokenizer-r6","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:e474f417127c1f5d8afa58be00e47046b05195364dd636846da15590579c9178","kind":"calibration","name":"calibration-r6","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:911cb79c4ac8117d1d22249467e31e7d47fa9f7ef85be75b2f9136bfff6f77e8","kind":"image","name":"image-r6","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:c778783227800c8744db2bfac4e9bf570f046edb841cbd6dc7e01ba9b2b8a262","kind":"dataset","licence":"CC-BY-4.0","name":"held-out","schema":"modelseal.dev/record/v1"}'
      claims:
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYnVpbGREZWZpbml0aW9uIjp7ImJ1aWxkVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9idWlsZC92MSIsImV4dGVybmFsUGFyYW1ldGVycyI6eyJ0cmFuc2Zvcm1hdGlvbiI6InRyYWluLXI2In0sInJlc29sdmVkRGVwZW5kZW5jaWVzIjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiMWE4MWJjM2ZkMjk4ZDBlZjk2OTA0NzJkMWQ0YjBmMjYxNDJiMTU4MTJmYjJlNzNkMzk0NzViOTI5N2MwYTY0ZCJ9LCJuYW1lIjoicmVjaXBlLXI2In0seyJkaWdlc3QiOnsic2hhMjU2IjoiOWZmOTRjM2ViMGMxZDM1MGI3NjEwMWM1NTNlNmU3MGMxMTc4Yjk2ZmM3ZmQ3MzgxODJlMzllMmEzZjFiOWViZSJ9LCJuYW1lIjoiZW5jb2RlciJ9LHsiZGlnZXN0Ijp7InNoYTI1NiI6ImU3ZTYxOTdiMjUyMGQ0NDc1OTczN2E2NGU4YWJiZWQ3YTUxOTZkMmQyOTgwZDE3ZjI1N2M1ZmZjNzk5N2ZjYWEifSwibmFtZSI6InByZXBhcmVkLXI2In0seyJkaWdlc3QiOnsic2hhMjU2IjoiZWQxODNkNjcyMDdkZjA2NWExMWUxMjg5ZjE5ZDM0Y2MyYWJiYzU0NDhkZWE5NTI2ODNjZmU5NzI4YzM0MmI5NSJ9LCJuYW1lIjoidHJhaW4ucHkifV19LCJydW5EZXRhaWxzIjp7ImJ1aWxkZXIiOnsiaWQiOiJ0cmFpbmVyIn19fSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vc2xzYS5kZXYvcHJvdmVuYW5jZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIyYWQzNDg2Yzc5OTQ2YmMwNGIzZDM5ODZiMGNlMTFiNzg0YzMzNDU3ZWJlMzk3ZWM5NzEzZmM4ZjRmNTkzZTQwIn0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEQCICVOLsb2AzGuGrFWnnUCbLZyHFCOuKiH3o899XN1i607AiAW08NB4w01eJUhcW91nvJhsYG0P9XAJ74iula7g2yk+Q=="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"69AlyZ7fq9l1eocQ+r0BwXk+CAcLvS8/EEk3vIeqAew="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYnVpbGREZWZpbml0aW9uIjp7ImJ1aWxkVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9idWlsZC92MSIsImV4dGVybmFsUGFyYW1ldGVycyI6eyJ0cmFuc2Zvcm1hdGlvbiI6InByZXBhcmUtcjYifSwicmVzb2x2ZWREZXBlbmRlbmNpZXMiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIxMmU4YWVjZDViMDVhNTEzOTY1NDUwN2Y3YmIyY2YwYzRlMmY3N2M0ODVhNWFkZTdhNWI4ZDFkMjk4ODNlOGYyIn0sIm5hbWUiOiJzaGFyZWQtc291cmNlIn0seyJkaWdlc3QiOnsic2hhMjU2IjoiOTQxZTU5NmVjOWFmOWY0NDZjYmU0Y2UwNjEzM2Q2NTRlNGNhMzBlOWI1Y2IwM2UyOGFjOGMzMzdhMzU4MzAzZCJ9LCJuYW1lIjoic291cmNlLXI2In1dfSwicnVuRGV0YWlscyI6eyJidWlsZGVyIjp7ImlkIjoidHJhaW5lciJ9fX0sInByZWRpY2F0ZVR5cGUiOiJodHRwczovL3Nsc2EuZGV2L3Byb3ZlbmFuY2UvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiZTdlNjE5N2IyNTIwZDQ0NzU5NzM3YTY0ZThhYmJlZDdhNTE5NmQyZDI5ODBkMTdmMjU3YzVmZmM3OTk3ZmNhYSJ9LCJuYW1lIjoic3ViamVjdCJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEQCIF07z1o8YvG1BYF66qb9ZOXYPBmCu0t7HblKw1WUbLTPAiBNkjgdj1n4qP5DuAz1DLqAvIEBF5kkI5V8hY+51We8Fw=="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"69AlyZ7fq9l1eocQ+r0BwXk+CAcLvS8/EEk3vIeqAew="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjctMDEtMDFUMTU6MjU6MDlaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsInVzZXMiOlsidHJpYWdlIl19LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9kYXRhLXVzZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIxMmU4YWVjZDViMDVhNTEzOTY1NDUwN2Y3YmIyY2YwYzRlMmY3N2M0ODVhNWFkZTdhNWI4ZDFkMjk4ODNlOGYyIn0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQDYOokTztS9qfOjDqrVhDwu1qw3yv349QLDrGtXm+DpRQIhAOVYO5vEdv1+0TcFtxQrv5qeXWjrMqGw6A7b2UzHJHyv"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lTpBx/4Sk89urwqI1YoxvR5DKtLzhihjyDiAXj/wqX4="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjctMDEtMDFUMTU6MjU6MDlaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsInVzZXMiOlsidHJpYWdlIl19LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9kYXRhLXVzZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiI5NDFlNTk2ZWM5YWY5ZjQ0NmNiZTRjZTA2MTMzZDY1NGU0Y2EzMGU5YjVjYjAzZTI4YWM4YzMzN2EzNTgzMDNkIn0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQCmitMybRKjlN2uFxkVAPftJrSwY9SHJbS+Ximrx6jlBwIhAP7Y1k4XJuhrp9mds+f00Yf5QXb6TQCoFdeF+pJq1PQH"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lTpBx/4Sk89urwqI1YoxvR5DKtLzhihjyDiAXj/wqX4="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjctMDEtMDFUMTU6MjU6MDlaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsInVzZXMiOlsidHJpYWdlIl19LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9kYXRhLXVzZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiJjNzc4NzgzMjI3ODAwYzg3NDRkYjJiZmFjNGU5YmY1NzBmMDQ2ZWRiODQxY2JkNmRjN2UwMWJhOWIyYjhhMjYyIn0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQD/jIk+4JN5ijqzlxFKyYq/4kMZvGMYUMAkN6+35h3W2QIhAJ+iioi+oTsgziXQKm7ITBSo/fLwtuTZJGWyvEMH5BAx"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lTpBx/4Sk89urwqI1YoxvR5DKtLzhihjyDiAXj/wqX4="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY2FzZXMiOjIwMCwiaGVsZE91dCI6InNoYTI1Njo5YTMxYzE2ZDg0MTFjNGMzNThjNGE1MmZkM2I5M2ViYmI5Y2Q5YTQ2ZThhZTM2YmM2N2I3YmU1NTgzMDMzNjI2IiwiaXNzdWVkQXQiOiIyMDI3LTAxLTAxVDE1OjI1OjA5WiIsImtpbmQiOiJhY2N1cmFjeSIsIm1ldHJpY3MiOnsiZjEiOjAuOTF9LCJydWJyaWMiOiJzaGEyNTY6NjQzOGFiNTI4M2Q5OGU1ODNkNzhkYjNjZWE2MTBjZTIzNjMzMDYxZTg2MDJlNTY0N2IxMDFmODAyNzBiZjcxNSIsInVzZSI6InRyaWFnZSJ9LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9ldmFsdWF0aW9uL3YxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6IjAwMmZmZWEzODgyNmRlNGRlNzI4NjFjZDA5YTcwNWIyMGUwYmRhZDcyMTYwMDU5YzAwYjAzOGY2MWI5YmFlYzQifSwibmFtZSI6InN1YmplY3QifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQD0lNkxbl4nm7iuLrwBwYBgQRCkHUI0L3TaoItVUP3PsAIgaux5iB00x3LhZflqkDFWmCDm99JfRFUy5WY7R40ZsJ8="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"G+o+zL1kp5jDTPUeJm8yGZvISKv1Yk+UAXkOXl3EEt8="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY29udHJhY3QiOiJzdGFuZGFyZCIsImV2aWRlbmNlIjpbInNoYTI1NjplMzRkZjljMmQzMmQ5MTY2NjYzYmZhZjIzNzFjNzg5OTY4Y2I2MjE5ZWE2MWY5N2E5ODI5NmU5ODFiZDgxZGUzIl0sImlzc3VlZEF0IjoiMjAyNy0wMS0wMVQxNToyNTowOVoiLCJub3RBZnRlciI6IjIwMjctMDQtMDJUMTU6MjU6MDlaIiwicmV2aXNpb24iOjEsInN0b3BQbGFuIjp0cnVlLCJ1c2UiOiJ0cmlhZ2UifSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvYXBwcm92YWwvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiMDAyZmZlYTM4ODI2ZGU0ZGU3Mjg2MWNkMDlhNzA1YjIwZTBiZGFkNzIxNjAwNTljMDBiMDM4ZjYxYjliYWVjNCJ9LCJuYW1lIjoic3ViamVjdCJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIC9tR+56DN03XW7UYmHI74O+wPUn205hENKiFmb4pJ2fAiEAsBfP6jTbZQf/odqXD8Sf0wOuE558AFo2HtHo/OTgeg4="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lwgOqleSeV+a1E530XuKLXcgk33CjCVfzQu0lDj1PH0="}}}'
      config:
      - name: triage-sha256-70b046594775924795756fb4befc497fec07ca5909f660f544fb08194d747a9d
        data:
          calibration.json: calibration-r6
        binaryData: {}
    contractName: standard
    contract:
      revision: 1
      use: triage
      trustPolicy: standard
      mode: Enforce
      requires:
      - kind: tokenizer
        via: component
      - kind: dataset
        via: trained-on
        under: adapter
      - kind: code
        under: adapter
      - kind: recipe
        under: adapter
      evaluations:
      - kind: accuracy
        thresholds:
        - metric: f1
          min: 0.8
        minCases: 1
        heldOut: []
        maxAgeDays: 60
      rules:
      - name: sound
        anyOf:
        - all-ancestors-valid
        - predictions-kept
        - sources-licensed
        - has:code
      publication:
        required: false
        minReplications: 1
      obligations:
      - name: summary
        due: '2027-01-01T15:25:09Z'
        deliverable: a summary
        source: the licence
        sourceChecked: false
      quorum: 1
      separateDuties: true
      requireBuilds: true
      requirePermissions: true
      unknownProvenanceUses: []
      recovery: Required
      rollbackReadiness: Staged
      onWithdrawal:
        actions:
          training:
          - Retrain
          - Withdraw
          - Review
          evaluation:
          - ReEvaluate
          pool: []
        deadlineSeconds: 600
        alsoEndOn: []
      free:
        secretEnv:
        - TOKEN
        env:
        - ZONE
        mounts:
        - /var/run/mesh
      sidecars:
      - name: mesh
        image: registry.example/mesh@sha256:d30ca7a7a32bf5772dc5eb2a2e7bd35737eff795ad74f2479b359716b59abdfa
        command: []
        args: []
        anyArgs: false
        hooks: []
        placeholder: auto
      exemptions:
      - name: train
        image: registry.example/train@sha256:116f54c41d0405dbb10e7b04ebc31e262a5b8c85c1233fcf36eaee344d91ae58
        command: []
        args: []
        anyArgs: false
        hooks: []
        requireInputs: true
      allowDirectMount: false
      allowExec: false
    trust:
      identities:
      - name: trainer
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAExZk+1j+bNvXx6rMZKk1T+yi/OO49
          z/qzF8yBQcL9AlPPbqIdRPtuafIcHswkHY1y0qfxSvpIX8ojaB6hhdFLiQ==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: builder
      - name: evaluator
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEdaqBILNrRR3moRuzBmd6JDRRTCMN
          2WjZRxO9JInegybm5ve3h6kb9opGYVkvUg6bZ/z8IsA8gvB0h/GJcGXKGA==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: evaluator
      - name: data-office
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAED1Dp8JvhnWZ6SB8DSLR5QDrfp29Q
          ocY/1fUetNpsMS/LGVrJX3zGopBIyjaTjgndgIedvGA+yV9YU3gQEKPIDQ==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: data-office
      - name: ana
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEaJNIegYOVXK/RFpYjRuIlSNbeoJ4
          RDt/aANvF5I/tr5cEwVGF4M0hVPra4fyhOCoHatXtiC/5OY/N8Wd5XhkLw==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: release-approver
      - name: ben
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfciSTpC3TpyqA+yyvDLHiUsycvKv
          UyCXJSEQ7ul6c2Oa7L7WuGPRcr2zhWfzvgjQe3a8Xum6Ponl799n4JePtg==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: release-approver
          notBefore: '2026-12-03T15:25:09Z'
          notAfter: '2028-01-02T15:25:09Z'
      - name: on-call
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE2PlNi2OJzxTrdgzLnVAOSEEcR3UL
          NbvRmpWSwBaeTzn+7v3pFND+SXDHmwgl9JeiZbN2asZmfW3i7ED85MlRSg==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: exception-approver
      - name: governance
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEdEe+2OB3ubuY6Cq17EdFAx1YxyIT
          EfMatuFhCQ7B4M79PiddDAXjO+sdrhfRPAvoz0MruVy1+tTgGCc6weFo6Q==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: governance
      checkerImages:
      - registry.example/modelseal@sha256:d2d2328e3359f3de3515871090d1316cbcdc5383204c204f9390788c3ef8618f
    verifiedAt: '2027-01-02T15:25:09+00:00'
---
apiVersion: modelseal.dev/v1alpha1
kind: Retention
metadata:
  name: release-0300ce3aef7ccbdf08f5
  namespace: modelseal
spec:
  release:
    namespace: prod
    name: r7
    model: triage
    release:
      bundle: sha256:0300ce3aef7ccbdf08f50d3eaeaad4b0e4d59837d83b8d116df42e5c36b08eac
      records:
      - '{"bundle":{"config":{"triage-sha256-45b4a6d7a622392a64ff9e86b984346049ac98b5b014a3a8c44e467da5e0544f":{"calibration.json":{"digest":"sha256:12b9b4394204d46e31e815476786cb133c3277e722a605caf4ec99291c5c6ce8","role":"calibration","size":14}}},"model":"triage","roots":{"models":{"files":{"head.json":{"digest":"sha256:b66f5d34b2287f8dbfcabf4affb87c48b4a873bdf9738d13f4ded1d9509acbc2","role":"adapter","size":7},"model.onnx":{"digest":"sha256:9ff94c3eb0c1d350b76101c553e6e70c1178b96fc7fd738182e39e2a3f1b9ebe","role":"weights","size":7},"tokenizer.json":{"digest":"sha256:92cec60131c308f120057ae0de86e31f7b1bcd258fcbe04498b1f02cf4688406","role":"tokenizer","size":12}},"source":"store"}},"serving":{"spec":{"containers":[{"args":["--models","/models"],"env":[{"name":"THREADS","value":"1"}],"image":"registry.example/triage@sha256:8da8fd8e618e311376df862ce7d5e63127f4e632c0e0105712617e94505a83b0","name":"server","volumeMounts":[{"mountPath":"/models","name":"models","readOnly":true},{"mountPath":"/config","name":"config"}]}],"volumes":[{"configMap":{"name":"triage-sha256-45b4a6d7a622392a64ff9e86b984346049ac98b5b014a3a8c44e467da5e0544f"},"name":"config"},{"emptyDir":{},"name":"models"},{"name":"store","persistentVolumeClaim":{"claimName":"models"}}]}}},"edges":[{"role":"adapter","to":"sha256:0ad81e13e54e2d0ea9e6f4efa5499a5c324b59b394bc9071b6210b6952596f3e","type":"component"},{"role":"calibration","to":"sha256:4a2b4b7f60ba99024534054c6cddae1da9b338daa02ac827daec8717b630ded1","type":"component"},{"role":"image","to":"sha256:2a76b399076d6865c068963b9b65a19d0abd1fb309753ccd10a7591f9a4c90ed","type":"component"},{"role":"tokenizer","to":"sha256:303f1cb30f2b9a27a8f722a1c1e21af6cda401125736a734903255b2cf6c2748","type":"component"},{"role":"weights","to":"sha256:818ba25d8e6e6e58d1920ef2815b3a25b1838b8bb1a8d9e1556c39a2bc6aeec4","type":"component"}],"kind":"bundle","name":"r7","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:12e8aecd5b05a5139654507f7bb2cf0c4e2f77c485a5ade7a5b8d1d29883e8f2","kind":"dataset","licence":"CC-BY-4.0","name":"shared-source","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:2a0d15e37e8b19c0e27c753d417b64c297922d46d69743ea64473de3e7e8c6b9","contributors":["Zoë","the support team"],"kind":"dataset","licence":"CC-BY-4.0","location":"s3://data/tickets","name":"source-r7","provenance":"known","schema":"modelseal.dev/record/v1"}'
      - '{"commit":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","content":"sha256:ed183d67207df065a11e1289f19d34cc2abbc5448dea952683cfe9728c342b95","kind":"code","name":"train.py","schema":"modelseal.dev/record/v1"}'
      - "{\"content\":\"sha256:4a9083b4ec7e88025bb1f96cc644cabb4090be965a3eaff8c6e38bbb1477c84e\",\"kind\":\"recipe\",\"name\":\"recipe-r7\",\"parameters\":{\"epochs\":3,\"note\":\"déjà\Lvu \\\"\\t\",\"rate\":1e-7,\"scale\":1e+21,\"\U0001F600\":true,\"Ａ\":null},\"schema\":\"modelseal.dev/record/v1\"}"
      - '{"edges":[{"to":"sha256:3566514397d4ef434294b8dbcc72c6bc02742af9ad8f163624e21bd839413aaa","type":"derived-from"},{"to":"sha256:50ed521aff7ee86a3341eeb37719f6d81312ef7e41a632629ec39775aa05048e","type":"derived-from"}],"kind":"transformation","name":"prepare-r7","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:0ce0cab3969741b2607a9ae79a3db82265ea557e7570867228dc68007fa6204a","edges":[{"to":"sha256:82d445c2ff406840eba7e533c98eac4bc70c3105bf59c0499baf40a39e4abb6a","type":"produced-by"}],"kind":"dataset","name":"prepared-r7","schema":"modelseal.dev/record/v1"}'
      - '{"edges":[{"to":"sha256:818ba25d8e6e6e58d1920ef2815b3a25b1838b8bb1a8d9e1556c39a2bc6aeec4","type":"derived-from"},{"role":"config","to":"sha256:c086807245cf5e2c158312d121cb6075589061e6b6c6cb1700b52eb89ab7032e","type":"derived-from"},{"role":"prompt","to":"sha256:ef90a49ca2cf45f74ae8b5ffca07c639bf713046dcecaab6d9e70a81a9011782","type":"derived-from"},{"role":"routing","to":"sha256:59dccff669770e3143c03eaefb5975159b55b821fdb41b6b4dfe5e06c7d1d227","type":"derived-from"},{"to":"sha256:9a31c16d8411c4c358c4a52fd3b93ebbb9cd9a46e8ae36bc67b7be5583033626","type":"evaluated-on"},{"to":"sha256:5bfb21d450c05a8367ab44c80cecc59680a1cb9341291064b119ded07adcec2c","type":"pooled"},{"to":"sha256:030c045bf6dceaf2b57f8dd56e1f71bcd88386e0ed7407f59ba01d5fb93b5f5c","type":"ran-on"},{"to":"sha256:5663fc058291cedacf71499331ada9b591d3f3faf4593c6913ed9d89b5ddcb5a","type":"ran-on"},{"to":"sha256:8637d8af293df35119c046ad5ac793abcef7665cfdf541d46602d4d3d30379e1","type":"ran-on"},{"to":"sha256:bd28e4353ecbc793e74df16529f995f68a4b4bb9b4a7a28a43a3b79aeb246599","type":"trained-on"},{"to":"sha256:7346ebedee4ea996d2eb1598a6ae0b7e42313a0e4bf4823f32e6fe77598de73a","type":"used-code"},{"to":"sha256:8aa8e5278d9e547c91c0a96fb3e8258ab5061066be6f94e866f40a90303174b8","type":"used-recipe"}],"kind":"transformation","name":"train-r7","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:9ff94c3eb0c1d350b76101c553e6e70c1178b96fc7fd738182e39e2a3f1b9ebe","kind":"weights","name":"encoder","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:b66f5d34b2287f8dbfcabf4affb87c48b4a873bdf9738d13f4ded1d9509acbc2","edges":[{"to":"sha256:ca019756b578950f178e92431cc8966e35e7ca529f7be7bdbbf9bc1bc675ca52","type":"produced-by"}],"kind":"adapter","name":"head-r7","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:92cec60131c308f120057ae0de86e31f7b1bcd258fcbe04498b1f02cf4688406","kind":"tokenizer","name":"tokenizer-r7","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:12b9b4394204d46e31e815476786cb133c3277e722a605caf4ec99291c5c6ce8","kind":"calibration","name":"calibration-r7","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:8da8fd8e618e311376df862ce7d5e63127f4e632c0e0105712617e94505a83b0","kind":"image","name":"image-r7","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:c778783227800c8744db2bfac4e9bf570f046edb841cbd6dc7e01ba9b2b8a262","kind":"dataset","licence":"CC-BY-4.0","name":"held-out","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:294e10f095f83a45c482e97b45d254293f548822b283a741ad4e901ea080342a","kind":"compiler","name":"a-compiler","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:65647b55c33b20d495286ddf42c6fc5fc45ee7345509df29d0a6969193dfd967","kind":"environment","name":"a-environment","schema":"modelseal.dev/record/v1"}'
      - '{"kind":"hardware","name":"a-hardware","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:d067be700b7a4c4f4142030e73ae4f5caf85d057d70aad4dc6c709a30a5d71cd","kind":"config","name":"a-config","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:9bd0ea01e54df18c516c5aa2ecd361638ff530e2a9e228a45937100bd1fb8e0a","kind":"prompt","name":"a-prompt","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:2f7db8502ea4dd36908e95210396266a3c2b811e40cfe456f10ddbf105f03715","kind":"routing","name":"a-routing","schema":"modelseal.dev/record/v1"}'
      - '{"content":"sha256:27cac5503836765cd10751d27ab4a6e17d7a80d4c948430a5a81513973f9b51e","kind":"dataset","name":"pool","provenance":"unknown","schema":"modelseal.dev/record/v1"}'
      claims:
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYnVpbGREZWZpbml0aW9uIjp7ImJ1aWxkVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9idWlsZC92MSIsImV4dGVybmFsUGFyYW1ldGVycyI6eyJ0cmFuc2Zvcm1hdGlvbiI6InRyYWluLXI3In0sInJlc29sdmVkRGVwZW5kZW5jaWVzIjpbeyJkaWdlc3QiOnsiZ2l0Q29tbWl0IjoiYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYSJ9LCJuYW1lIjoidHJhaW4ucHkifSx7ImRpZ2VzdCI6eyJzaGEyNTYiOiIwY2UwY2FiMzk2OTc0MWIyNjA3YTlhZTc5YTNkYjgyMjY1ZWE1NTdlNzU3MDg2NzIyOGRjNjgwMDdmYTYyMDRhIn0sIm5hbWUiOiJwcmVwYXJlZC1yNyJ9LHsiZGlnZXN0Ijp7InNoYTI1NiI6IjI5NGUxMGYwOTVmODNhNDVjNDgyZTk3YjQ1ZDI1NDI5M2Y1NDg4MjJiMjgzYTc0MWFkNGU5MDFlYTA4MDM0MmEifSwibmFtZSI6ImEtY29tcGlsZXIifSx7ImRpZ2VzdCI6eyJzaGEyNTYiOiIyZjdkYjg1MDJlYTRkZDM2OTA4ZTk1MjEwMzk2MjY2YTNjMmI4MTFlNDBjZmU0NTZmMTBkZGJmMTA1ZjAzNzE1In0sIm5hbWUiOiJhLXJvdXRpbmcifSx7ImRpZ2VzdCI6eyJzaGEyNTYiOiI0YTkwODNiNGVjN2U4ODAyNWJiMWY5NmNjNjQ0Y2FiYjQwOTBiZTk2NWEzZWFmZjhjNmUzOGJiYjE0NzdjODRlIn0sIm5hbWUiOiJyZWNpcGUtcjcifSx7ImRpZ2VzdCI6eyJzaGEyNTYiOiI2NTY0N2I1NWMzM2IyMGQ0OTUyODZkZGY0MmM2ZmM1ZmM0NWVlNzM0NTUwOWRmMjlkMGE2OTY5MTkzZGZkOTY3In0sIm5hbWUiOiJhLWVudmlyb25tZW50In0seyJkaWdlc3QiOnsic2hhMjU2IjoiOWJkMGVhMDFlNTRkZjE4YzUxNmM1YWEyZWNkMzYxNjM4ZmY1MzBlMmE5ZTIyOGE0NTkzNzEwMGJkMWZiOGUwYSJ9LCJuYW1lIjoiYS1wcm9tcHQifSx7ImRpZ2VzdCI6eyJzaGEyNTYiOiI5ZmY5NGMzZWIwYzFkMzUwYjc2MTAxYzU1M2U2ZTcwYzExNzhiOTZmYzdmZDczODE4MmUzOWUyYTNmMWI5ZWJlIn0sIm5hbWUiOiJlbmNvZGVyIn0seyJkaWdlc3QiOnsic2hhMjU2IjoiZDA2N2JlNzAwYjdhNGM0ZjQxNDIwMzBlNzNhZTRmNWNhZjg1ZDA1N2Q3MGFhZDRkYzZjNzA5YTMwYTVkNzFjZCJ9LCJuYW1lIjoiYS1jb25maWcifSx7ImRpZ2VzdCI6eyJzaGEyNTYiOiJlZDE4M2Q2NzIwN2RmMDY1YTExZTEyODlmMTlkMzRjYzJhYmJjNTQ0OGRlYTk1MjY4M2NmZTk3MjhjMzQyYjk1In0sIm5hbWUiOiJ0cmFpbi5weSJ9XX0sInJ1bkRldGFpbHMiOnsiYnVpbGRlciI6eyJpZCI6InRyYWluZXIifX19LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9zbHNhLmRldi9wcm92ZW5hbmNlL3YxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6ImI2NmY1ZDM0YjIyODdmOGRiZmNhYmY0YWZmYjg3YzQ4YjRhODczYmRmOTczOGQxM2Y0ZGVkMWQ5NTA5YWNiYzIifSwibmFtZSI6InN1YmplY3QifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQCfzB4DQZD0uwKlUXC8kdqw/+m9VQFJ4qlCUsUSbasj5AIgG1z6ijHSnwj74QQOHlpeZXgsNpWbJume1yMSnKhKU7E="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"69AlyZ7fq9l1eocQ+r0BwXk+CAcLvS8/EEk3vIeqAew="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYnVpbGREZWZpbml0aW9uIjp7ImJ1aWxkVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9idWlsZC92MSIsImV4dGVybmFsUGFyYW1ldGVycyI6eyJ0cmFuc2Zvcm1hdGlvbiI6InByZXBhcmUtcjcifSwicmVzb2x2ZWREZXBlbmRlbmNpZXMiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIxMmU4YWVjZDViMDVhNTEzOTY1NDUwN2Y3YmIyY2YwYzRlMmY3N2M0ODVhNWFkZTdhNWI4ZDFkMjk4ODNlOGYyIn0sIm5hbWUiOiJzaGFyZWQtc291cmNlIn0seyJkaWdlc3QiOnsic2hhMjU2IjoiMmEwZDE1ZTM3ZThiMTljMGUyN2M3NTNkNDE3YjY0YzI5NzkyMmQ0NmQ2OTc0M2VhNjQ0NzNkZTNlN2U4YzZiOSJ9LCJuYW1lIjoic291cmNlLXI3In1dfSwicnVuRGV0YWlscyI6eyJidWlsZGVyIjp7ImlkIjoidHJhaW5lciJ9fX0sInByZWRpY2F0ZVR5cGUiOiJodHRwczovL3Nsc2EuZGV2L3Byb3ZlbmFuY2UvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiMGNlMGNhYjM5Njk3NDFiMjYwN2E5YWU3OWEzZGI4MjI2NWVhNTU3ZTc1NzA4NjcyMjhkYzY4MDA3ZmE2MjA0YSJ9LCJuYW1lIjoic3ViamVjdCJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQDmlEbZwpZIBOC+fD/1eHtZEnzhkRy1xtzEFZYEcAqm7QIhAJ4Pcns8aKxPb1JX6woxe0OizdTkDcxhq6DHzSXHo/hy"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"69AlyZ7fq9l1eocQ+r0BwXk+CAcLvS8/EEk3vIeqAew="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjctMDEtMDFUMTU6MjU6MDlaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsInVzZXMiOlsidHJpYWdlIl19LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9kYXRhLXVzZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIxMmU4YWVjZDViMDVhNTEzOTY1NDUwN2Y3YmIyY2YwYzRlMmY3N2M0ODVhNWFkZTdhNWI4ZDFkMjk4ODNlOGYyIn0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQC3EnKATT2JcGjmNkTPxTx/QO3plwwsw6+aEj/IZyCKZwIgDPucesPZgKB8z5jwvErkAkvg3IiG+DgxcrrSgY1kg6o="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lTpBx/4Sk89urwqI1YoxvR5DKtLzhihjyDiAXj/wqX4="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjctMDEtMDFUMTU6MjU6MDlaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsIm5vdEFmdGVyIjoiMjAyNy0wMS0yMlQxNToyNTowOVoiLCJ1c2VzIjpbInRyaWFnZSJdfSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvZGF0YS11c2UvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiMmEwZDE1ZTM3ZThiMTljMGUyN2M3NTNkNDE3YjY0YzI5NzkyMmQ0NmQ2OTc0M2VhNjQ0NzNkZTNlN2U4YzZiOSJ9LCJuYW1lIjoic3ViamVjdCJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCICMO3Hi0VStczOMCCzci7KEhy10Nl4vOQ8dfuj7+JajIAiEA/0APacmfafLU7LMmGwZKIi+H26geT7Z5YmzoI3NBec4="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lTpBx/4Sk89urwqI1YoxvR5DKtLzhihjyDiAXj/wqX4="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjctMDEtMDFUMTU6MjU6MDlaIiwibGljZW5jZSI6IkNDLUJZLTQuMCIsInVzZXMiOlsidHJpYWdlIl19LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9kYXRhLXVzZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiJjNzc4NzgzMjI3ODAwYzg3NDRkYjJiZmFjNGU5YmY1NzBmMDQ2ZWRiODQxY2JkNmRjN2UwMWJhOWIyYjhhMjYyIn0sIm5hbWUiOiJzdWJqZWN0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEQCICF5rEZavzLNzxrAJzoosSKXtYYcSMoOSuHSsFPg9RA5AiB/5AXln3duww8MWXV5xOAqLwqyScIfulU8ByMboZkppA=="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lTpBx/4Sk89urwqI1YoxvR5DKtLzhihjyDiAXj/wqX4="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY2FzZXMiOjIwMCwiaGVsZE91dCI6InNoYTI1Njo5YTMxYzE2ZDg0MTFjNGMzNThjNGE1MmZkM2I5M2ViYmI5Y2Q5YTQ2ZThhZTM2YmM2N2I3YmU1NTgzMDMzNjI2IiwiaXNzdWVkQXQiOiIyMDI3LTAxLTAxVDE1OjI1OjA5WiIsImtpbmQiOiJhY2N1cmFjeSIsIm1ldHJpY3MiOnsiZjEiOjAuOTF9LCJydWJyaWMiOiJzaGEyNTY6NjQzOGFiNTI4M2Q5OGU1ODNkNzhkYjNjZWE2MTBjZTIzNjMzMDYxZTg2MDJlNTY0N2IxMDFmODAyNzBiZjcxNSIsInVzZSI6InRyaWFnZSJ9LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9ldmFsdWF0aW9uL3YxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6IjAzMDBjZTNhZWY3Y2NiZGYwOGY1MGQzZWFlYWFkNGIwZTRkNTk4MzdkODNiOGQxMTZkZjQyZTVjMzZiMDhlYWMifSwibmFtZSI6InN1YmplY3QifV19","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQDUgnlkiddtO3H85CAdJlFdEuFLWDetOVEvsBD1cOxo5AIhAKBzwRgEo0/0yFMec3G7odtjnMXuR7JUA7xQP7NlXcU+"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"G+o+zL1kp5jDTPUeJm8yGZvISKv1Yk+UAXkOXl3EEt8="}}}'
      - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY29udHJhY3QiOiJzdGFuZGFyZCIsImV2aWRlbmNlIjpbInNoYTI1Njo0ODM4MTFkNzkxZjY1NWI2YjIyNjc2OTYwM2QxMjZhMTMwZDQ3YzhhNzc5Y2FmYzU1MWRiMTdjNmRkMmRhNTI3Il0sImlzc3VlZEF0IjoiMjAyNy0wMS0wMVQxNToyNTowOVoiLCJub3RBZnRlciI6IjIwMjctMDQtMDJUMTU6MjU6MDlaIiwicmV2aXNpb24iOjEsInJvbGxiYWNrIjoic2hhMjU2OjAwMmZmZWEzODgyNmRlNGRlNzI4NjFjZDA5YTcwNWIyMGUwYmRhZDcyMTYwMDU5YzAwYjAzOGY2MWI5YmFlYzQiLCJ1c2UiOiJ0cmlhZ2UifSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9jbGFpbXMvYXBwcm92YWwvdjEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiMDMwMGNlM2FlZjdjY2JkZjA4ZjUwZDNlYWVhYWQ0YjBlNGQ1OTgzN2Q4M2I4ZDExNmRmNDJlNWMzNmIwOGVhYyJ9LCJuYW1lIjoic3ViamVjdCJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQC9cxQt9R2z1F1ItBaaMg9M/N8U9DS4c++aFc7/Pb5JYgIhAKhDiBXTRjyjuFKEWLR7LJSrWVMoqB9L/8bkg5oRf0Tb"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lwgOqleSeV+a1E530XuKLXcgk33CjCVfzQu0lDj1PH0="}}}'
      config:
      - name: triage-sha256-45b4a6d7a622392a64ff9e86b984346049ac98b5b014a3a8c44e467da5e0544f
        data:
          calibration.json: calibration-r7
        binaryData: {}
    contractName: standard
    contract:
      revision: 1
      use: triage
      trustPolicy: standard
      mode: Enforce
      requires:
      - kind: tokenizer
        via: component
      - kind: dataset
        via: trained-on
        under: adapter
      - kind: code
        under: adapter
      - kind: recipe
        under: adapter
      evaluations:
      - kind: accuracy
        thresholds:
        - metric: f1
          min: 0.8
        minCases: 1
        heldOut: []
        maxAgeDays: 60
      rules:
      - name: sound
        anyOf:
        - all-ancestors-valid
        - predictions-kept
        - sources-licensed
        - has:code
      publication:
        required: false
        minReplications: 1
      obligations:
      - name: summary
        due: '2027-01-01T15:25:09Z'
        deliverable: a summary
        source: the licence
        sourceChecked: false
      quorum: 1
      separateDuties: true
      requireBuilds: true
      requirePermissions: true
      unknownProvenanceUses: []
      recovery: Required
      rollbackReadiness: Staged
      onWithdrawal:
        actions:
          training:
          - Retrain
          - Withdraw
          - Review
          evaluation:
          - ReEvaluate
          pool: []
        deadlineSeconds: 600
        alsoEndOn: []
      free:
        secretEnv:
        - TOKEN
        env:
        - ZONE
        mounts:
        - /var/run/mesh
      sidecars:
      - name: mesh
        image: registry.example/mesh@sha256:d30ca7a7a32bf5772dc5eb2a2e7bd35737eff795ad74f2479b359716b59abdfa
        command: []
        args: []
        anyArgs: false
        hooks: []
        placeholder: auto
      exemptions:
      - name: train
        image: registry.example/train@sha256:116f54c41d0405dbb10e7b04ebc31e262a5b8c85c1233fcf36eaee344d91ae58
        command: []
        args: []
        anyArgs: false
        hooks: []
        requireInputs: true
      allowDirectMount: false
      allowExec: false
    trust:
      identities:
      - name: trainer
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAExZk+1j+bNvXx6rMZKk1T+yi/OO49
          z/qzF8yBQcL9AlPPbqIdRPtuafIcHswkHY1y0qfxSvpIX8ojaB6hhdFLiQ==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: builder
      - name: evaluator
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEdaqBILNrRR3moRuzBmd6JDRRTCMN
          2WjZRxO9JInegybm5ve3h6kb9opGYVkvUg6bZ/z8IsA8gvB0h/GJcGXKGA==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: evaluator
      - name: data-office
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAED1Dp8JvhnWZ6SB8DSLR5QDrfp29Q
          ocY/1fUetNpsMS/LGVrJX3zGopBIyjaTjgndgIedvGA+yV9YU3gQEKPIDQ==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: data-office
      - name: ana
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEaJNIegYOVXK/RFpYjRuIlSNbeoJ4
          RDt/aANvF5I/tr5cEwVGF4M0hVPra4fyhOCoHatXtiC/5OY/N8Wd5XhkLw==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: release-approver
      - name: ben
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfciSTpC3TpyqA+yyvDLHiUsycvKv
          UyCXJSEQ7ul6c2Oa7L7WuGPRcr2zhWfzvgjQe3a8Xum6Ponl799n4JePtg==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: release-approver
          notBefore: '2026-12-03T15:25:09Z'
          notAfter: '2028-01-02T15:25:09Z'
      - name: on-call
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE2PlNi2OJzxTrdgzLnVAOSEEcR3UL
          NbvRmpWSwBaeTzn+7v3pFND+SXDHmwgl9JeiZbN2asZmfW3i7ED85MlRSg==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: exception-approver
      - name: governance
        keys:
        - |
          -----BEGIN PUBLIC KEY-----
          MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEdEe+2OB3ubuY6Cq17EdFAx1YxyIT
          EfMatuFhCQ7B4M79PiddDAXjO+sdrhfRPAvoz0MruVy1+tTgGCc6weFo6Q==
          -----END PUBLIC KEY-----
        keyless: []
        grants:
        - role: governance
      checkerImages:
      - registry.example/modelseal@sha256:d2d2328e3359f3de3515871090d1316cbcdc5383204c204f9390788c3ef8618f
    verifiedAt: '2027-01-02T15:25:09+00:00'
    promotedAt: '2027-01-02T15:25:09+00:00'
    rollback: sha256:002ffea38826de4de72861cd09a705b20e0bdad72160059c00b038f61b9baec4
    templates:
      Deployment/triage: '{"metadata": {"labels": {"app": "triage"}, "annotations": {"modelseal.dev/bundle": "sha256:0300ce3aef7ccbdf08f50d3eaeaad4b0e4d59837d83b8d116df42e5c36b08eac"}}, "spec": {"containers": [{"name": "server", "image": "registry.example/triage@sha256:8da8fd8e618e311376df862ce7d5e63127f4e632c0e0105712617e94505a83b0", "args": ["--models", "/models"], "env": [{"name": "THREADS", "value": "1"}], "ports": [{"containerPort": 8080}], "volumeMounts": [{"mountPath": "/models", "name": "models", "readOnly": true}, {"mountPath": "/config", "name": "config"}]}], "volumes": [{"configMap": {"name": "triage-sha256-45b4a6d7a622392a64ff9e86b984346049ac98b5b014a3a8c44e467da5e0544f"}, "name": "config"}, {"emptyDir": {}, "name": "models"}, {"name": "store", "persistentVolumeClaim": {"claimName": "models"}}, {"name": "modelseal-pins", "configMap": {"name": "pins-sha256-df1e2fecf6d7e8c4f22e96a2f6dc145785e0579c92554f2458b3bd7aab0d4b59"}}], "initContainers": [{"name": "modelseal-pin-check", "image": "registry.example/modelseal@sha256:d2d2328e3359f3de3515871090d1316cbcdc5383204c204f9390788c3ef8618f", "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}, "limits": {"memory": "512Mi"}}, "terminationMessagePolicy": "FallbackToLogsOnError", "command": ["modelseal-pin-check"], "args": ["--copy", "models"], "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}, "readOnlyRootFilesystem": true, "runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}}, "volumeMounts": [{"name": "modelseal-pins", "mountPath": "/modelseal/pins", "readOnly": true}, {"name": "store", "mountPath": "/modelseal/source/models", "readOnly": true}, {"name": "models", "mountPath": "/modelseal/target/models"}]}]}}'
---
apiVersion: modelseal.dev/v1alpha1
kind: Retention
metadata:
  name: notes
  namespace: modelseal
spec:
  sightings:
    sha256:d808fce9fda23832056ed0f6cb9b5a812251f6ca7c727d5e2ca8d721575d6c05: '2027-01-02T15:25:09Z'
    sha256:69b441f801b40efd2c7079e9ede838d4174bd72cd5bd925c62f5ecc8465668b6: '2027-01-02T15:25:09Z'
    sha256:6a792026804ad66c6cc4df9b72803fc2b31282bc97a4230ff0a576b7457abae6: '2027-01-02T15:25:09Z'
    sha256:1996cbfc4f1e1efb6f576ab6a08a88f45de123f8fd0668a80365d1544ab10245: '2027-01-02T15:25:09Z'
    sha256:16047500e0802fc8689923ada96f8df3c0933deccfd90651aba9b6e25fbd7b3a: '2027-01-02T15:25:09Z'
    sha256:e86eb8946569774d86c71277fe590b3e02d63746f2eeeea05d8367a5528db8a7: '2027-01-02T15:25:09Z'
    sha256:8932ee854adc5a3fd658df77e70acbc65f1ae5d5b3c9df402373e9509958f5ea: '2027-01-02T15:25:09Z'
  names:
    prod/r7: sha256:0300ce3aef7ccbdf08f50d3eaeaad4b0e4d59837d83b8d116df42e5c36b08eac
  checkerImages:
  - registry.example/modelseal@sha256:d2d2328e3359f3de3515871090d1316cbcdc5383204c204f9390788c3ef8618f
