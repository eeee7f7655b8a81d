apiVersion: modelseal.dev/v1alpha1
kind: ModelRelease
metadata:
  name: triage-r1
  namespace: triage
spec:
  bundle: sha256:1039ff0ee89b46f9e3234d527f4343823705416dfd496de79974caaa38fba9cb
  records:
  - "{\"bundle\":{\"config\":{\"routing-sha256-2d8c19871262e48fe471e58a8cb222cd5174df9aa000e57f79700f1461d2e965\":{\"routing.json\":{\"digest\":\"sha256:946d776af3a744ba35d19c42e0903577b099e26e5e3c9aa4d921ef4745ef89e1\",\"role\":\"routing\",\"size\":18},\"table.bin\":{\"digest\":\"sha256:06eb7d6a69ee19e5fbdf749018d3d2abfa04bcbd1365db312eb86dc7169389b8\",\"role\":\"weights-routing\",\"size\":2}}},\"model\":\"triage\",\"roots\":{\"models\":{\"files\":{\"model.safetensors\":{\"digest\":\"sha256:1b51f43b431fb1732bb64db4e830795ccb5171e9de39b452d09d37c5a5e74422\",\"role\":\"weights\",\"size\":23},\"notes/read me.txt\":{\"digest\":\"sha256:b35e09fa2ced9ebcad9d16336fb961146fe34bfbebc562679da85f8a314c9dca\",\"role\":\"config\",\"size\":3},\"notes/\U0001F600.txt\":{\"digest\":\"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855\",\"role\":\"config\",\"size\":0},\"notes/Ａ.txt\":{\"digest\":\"sha256:a1fce4363854ff888cff4b8e7875d600c2682390412a8cf79b37d0b11148b0fa\",\"role\":\"config\",\"size\":1},\"tokenizer.json\":{\"digest\":\"sha256:53318f1bcb5df25d415ec57b21a15300f3686727a235a4c4ac9c93e97ea88423\",\"role\":\"tokenizer\",\"size\":20}},\"source\":\"models-source\"}},\"serving\":{\"spec\":{\"containers\":[{\"image\":\"registry.example/server@sha256:b3eacd33433b31b5252351032c9b3e7a2e7aa7738d5decdf0dd6c62680853c06\",\"name\":\"server\",\"volumeMounts\":[{\"mountPath\":\"/m\",\"name\":\"models\",\"readOnly\":true},{\"mountPath\":\"/routing\",\"name\":\"routing\"}]}],\"volumes\":[{\"emptyDir\":{},\"name\":\"models\"},{\"name\":\"models-source\",\"persistentVolumeClaim\":{\"claimName\":\"models\"}},{\"configMap\":{\"name\":\"routing-sha256-2d8c19871262e48fe471e58a8cb222cd5174df9aa000e57f79700f1461d2e965\"},\"name\":\"routing\"}]}}},\"edges\":[{\"role\":\"config\",\"to\":\"sha256:5e8dfa70b02b4bd2f00c21a36fdb134502db07b177c405e8f19de9a34ce4345e\",\"type\":\"component\"},{\"role\":\"image\",\"to\":\"sha256:b5e64b14ea25542c0bcf7708e9948a2eee56a65a1fbeb028de2277f0901172fe\",\"type\":\"component\"},{\"role\":\"routing\",\"to\":\"sha256:910ac6f807bb95ceea68be47ae085a4f309d47f6de46885865d842e0317e40d7\",\"type\":\"component\"},{\"role\":\"tokenizer\",\"to\":\"sha256:4d4c7bc122dd6ae448c3c24e8962c31c135583936144a36e9a47818aaa343c59\",\"type\":\"component\"},{\"role\":\"weights\",\"to\":\"sha256:e52cb56a11df67f74e84cf0c23d598ff71156865d149097210d206c8daa3bb2e\",\"type\":\"component\"},{\"role\":\"weights-routing\",\"to\":\"sha256:54622e6bbfd999a3de7703509ef528ee437c6b8c2e7b73f9494a772c51749fa9\",\"type\":\"component\"}],\"kind\":\"bundle\",\"name\":\"triage-r1\",\"schema\":\"modelseal.dev/record/v1\"}"
  - '{"content":"sha256:06eb7d6a69ee19e5fbdf749018d3d2abfa04bcbd1365db312eb86dc7169389b8","kind":"weights","name":"weights-routing","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:1b51f43b431fb1732bb64db4e830795ccb5171e9de39b452d09d37c5a5e74422","edges":[{"to":"sha256:b9e070f6b66e460618e5f5f1123865e24fde03b30d92213f9d4401872440536f","type":"produced-by"}],"kind":"weights","name":"weights","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:389a16963e9cc6830535a9c83b4dc33ac6f8c6cb2067b9f9886fd3600d892590","kind":"dataset","name":"held-out","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:53318f1bcb5df25d415ec57b21a15300f3686727a235a4c4ac9c93e97ea88423","kind":"tokenizer","name":"tokenizer","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:6a6a3d795e973e2e6650d30b243cb5c9dc36576a12fe1575e98d481a4260dc36","kind":"dataset","licence":"MIT","name":"training","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:93969d193161ae6fbd17b30055a9ed9789cb4bd80a7df0c6df15d3dd98fd7591","kind":"recipe","name":"settings","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:946d776af3a744ba35d19c42e0903577b099e26e5e3c9aa4d921ef4745ef89e1","kind":"routing","name":"routing","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:b3eacd33433b31b5252351032c9b3e7a2e7aa7738d5decdf0dd6c62680853c06","kind":"image","name":"server-image","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:ed183d67207df065a11e1289f19d34cc2abbc5448dea952683cfe9728c342b95","kind":"code","name":"trainer","schema":"modelseal.dev/record/v1"}'
  - '{"content":"sha256:f5808f7dd1a265cc43f5783afd9fb10769128c1e04364838e01f85353294751b","kind":"config","name":"config","schema":"modelseal.dev/record/v1"}'
  - '{"edges":[{"to":"sha256:3b97ff4e1d94da7bd4af3ece063ed8777f126a8a7fa03fab0153ad96ceeaa4ba","type":"derived-from"},{"to":"sha256:622be701ac523c6b8794f948accc6d018dba596e51704722628ba12263405fa5","type":"trained-on"},{"to":"sha256:964a614c3fc4ebe70f4e53ae16c046542b2a2043f9c7dc5aff9eb401f6615f51","type":"used-code"},{"to":"sha256:36c7a355d0755351373aa865dad11d7d6c9fd28aeae3e772896b1fdb0b86585a","type":"used-recipe"}],"kind":"transformation","name":"train","schema":"modelseal.dev/record/v1"}'
  - '{"kind":"weights","location":"hf://acme/base","name":"acme/base","schema":"modelseal.dev/record/v1"}'
  claims:
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY29udHJhY3QiOiJ0cmlhZ2UiLCJldmlkZW5jZSI6WyJzaGEyNTY6NTI5YzU0MDFjNTA0ZWY3NTUzOGQ0YmI0NTc1ZmM4ZTU3OWMyZDRlYWQxMWNmZDQ0ZDU3MzllNWRjNjQ3YWE3ZiJdLCJpc3N1ZWRBdCI6IjIwMjctMDEtMDJUMTU6MjU6MTBaIiwibm90QWZ0ZXIiOiIyMDI3LTA0LTAyVDE1OjI1OjEwWiIsInJldmlzaW9uIjoxLCJzdG9wUGxhbiI6dHJ1ZSwidXNlIjoidHJpYWdlIn0sInByZWRpY2F0ZVR5cGUiOiJodHRwczovL21vZGVsc2VhbC5kZXYvY2xhaW1zL2FwcHJvdmFsL3YxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6IjEwMzlmZjBlZTg5YjQ2ZjllMzIzNGQ1MjdmNDM0MzgyMzcwNTQxNmRmZDQ5NmRlNzk5NzRjYWFhMzhmYmE5Y2IifSwibmFtZSI6InRyaWFnZS1yMSJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEQCIDaspBjJBzuEFsK9vGJU8JiNQMGV1Bh6TMf9daS+uCYeAiAR2AqZPJDF3LS3s4/XlBikgHoNI7GouuYKeqvDEn8FRQ=="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"i1U+SlUUhETqR2XNpU+xfAwSYEF16mUw2vpDfrjFkzg="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiY2FzZXMiOjIwMCwiaGVsZE91dCI6InNoYTI1NjplN2U1MzQ3YTRiMTQwNGIwYjlkMDY1NzdkZDJmMzUxNTM1YTA4NzE3YzRjZmI5OWE4ZTg2MmQ4M2UyNjFhMTY2IiwiaXNzdWVkQXQiOiIyMDI3LTAxLTAyVDE1OjI1OjEwWiIsImtpbmQiOiJhY2N1cmFjeSIsIm1ldHJpY3MiOnsiYWNjdXJhY3kiOjAuOTd9LCJydWJyaWMiOiJzaGEyNTY6ZTQwOTAxNGMwNmRhNWZlY2JlMzMyMGQzYjE1YzU4YTgxZDUxZDIyZThmOTdkMTI3ZWFlOTg2ODI2YzgxZjAxMyIsInVzZSI6InRyaWFnZSJ9LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9ldmFsdWF0aW9uL3YxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6IjEwMzlmZjBlZTg5YjQ2ZjllMzIzNGQ1MjdmNDM0MzgyMzcwNTQxNmRmZDQ5NmRlNzk5NzRjYWFhMzhmYmE5Y2IifSwibmFtZSI6InRyaWFnZS1yMSJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEQCIEXVoliv9rdhU4UaeJayvJzPP/Dfs5ZpAwB9ARnVoOovAiBys5HILLuyDUvTDVoCdsbBBcRQfn9/Yw/GB3Vq9S0mEw=="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"lQ77AerLm9rV8u9HTfruD0J9qu/CuvPGJ7TF78e2wpY="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYnVpbGREZWZpbml0aW9uIjp7ImJ1aWxkVHlwZSI6Imh0dHBzOi8vbW9kZWxzZWFsLmRldi9idWlsZC92MSIsImV4dGVybmFsUGFyYW1ldGVycyI6eyJ0cmFuc2Zvcm1hdGlvbiI6InRyYWluIn0sInJlc29sdmVkRGVwZW5kZW5jaWVzIjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiNmE2YTNkNzk1ZTk3M2UyZTY2NTBkMzBiMjQzY2I1YzlkYzM2NTc2YTEyZmUxNTc1ZTk4ZDQ4MWE0MjYwZGMzNiJ9LCJuYW1lIjoidHJhaW5pbmcifSx7ImRpZ2VzdCI6eyJzaGEyNTYiOiI5Mzk2OWQxOTMxNjFhZTZmYmQxN2IzMDA1NWE5ZWQ5Nzg5Y2I0YmQ4MGE3ZGYwYzZkZjE1ZDNkZDk4ZmQ3NTkxIn0sIm5hbWUiOiJzZXR0aW5ncyJ9LHsiZGlnZXN0Ijp7InNoYTI1NiI6ImVkMTgzZDY3MjA3ZGYwNjVhMTFlMTI4OWYxOWQzNGNjMmFiYmM1NDQ4ZGVhOTUyNjgzY2ZlOTcyOGMzNDJiOTUifSwibmFtZSI6InRyYWluZXIifV19LCJydW5EZXRhaWxzIjp7ImJ1aWxkZXIiOnsiaWQiOiJodHRwczovL21vZGVsc2VhbC5kZXYvYnVpbGRlcnMvY2xpIn19fSwicHJlZGljYXRlVHlwZSI6Imh0dHBzOi8vc2xzYS5kZXYvcHJvdmVuYW5jZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiIxYjUxZjQzYjQzMWZiMTczMmJiNjRkYjRlODMwNzk1Y2NiNTE3MWU5ZGUzOWI0NTJkMDlkMzdjNWE1ZTc0NDIyIn0sIm5hbWUiOiJ3ZWlnaHRzIn1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEYCIQCkxxqPHNKle2LY1MtUsVlt8IWldgcRB9kuyVgwdDMi6QIhAIK9HrWWmKMPemL8DbBeCWwQXEor+3p4dJXTuAnRTdNv"}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"7ccXl3nd+6unchUwzU48rhNI2hN7/9XmT0jwDQa9G1c="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjctMDEtMDJUMTU6MjU6MTBaIiwibGljZW5jZSI6Ik1JVCIsInVzZXMiOlsidHJpYWdlIl19LCJwcmVkaWNhdGVUeXBlIjoiaHR0cHM6Ly9tb2RlbHNlYWwuZGV2L2NsYWltcy9kYXRhLXVzZS92MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiI2YTZhM2Q3OTVlOTczZTJlNjY1MGQzMGIyNDNjYjVjOWRjMzY1NzZhMTJmZTE1NzVlOThkNDgxYTQyNjBkYzM2In0sIm5hbWUiOiJ0cmFpbmluZyJ9XX0=","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQCROB9edt5nxoHjiLy+s891wKDkwyWYmynCwziw782OQQIgFHdfQlU2wRlQfB/jc16Y9oaDtcImZR+LgBLZ24Y5ipI="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"RxYNVTSmiNHXARFj4V3PmWITvdj2r9Oc9rtOjw4mZ0w="}}}'
  - '{"dsseEnvelope":{"payload":"eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiZGVjaXNpb24iOiJwZXJtaXR0ZWQiLCJpc3N1ZWRBdCI6IjIwMjctMDEtMDJUMTU6MjU6MTBaIiwidXNlcyI6WyJ0cmlhZ2UiXX0sInByZWRpY2F0ZVR5cGUiOiJodHRwczovL21vZGVsc2VhbC5kZXYvY2xhaW1zL2RhdGEtdXNlL3YxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6IjM4OWExNjk2M2U5Y2M2ODMwNTM1YTljODNiNGRjMzNhYzZmOGM2Y2IyMDY3YjlmOTg4NmZkMzYwMGQ4OTI1OTAifSwibmFtZSI6ImhlbGQtb3V0In1dfQ==","payloadType":"application/vnd.in-toto+json","signatures":[{"sig":"MEUCIQDJe5sHE1+hc+7DpOtMj3Sd8+xs3FVrDuwK2wDsHdg6nAIgMSPmhh6iVugZPmqmAwUen73+7ZZmb/I1beFPj8htVBU="}]},"mediaType":"application/vnd.dev.sigstore.bundle.v0.3+json","verificationMaterial":{"publicKey":{"hint":"RxYNVTSmiNHXARFj4V3PmWITvdj2r9Oc9rtOjw4mZ0w="}}}'
  config:
  - name: routing-sha256-2d8c19871262e48fe471e58a8cb222cd5174df9aa000e57f79700f1461d2e965
    data:
      routing.json: '{"threshold": 0.5}'
    binaryData:
      table.bin: AP8=
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: routing-sha256-2d8c19871262e48fe471e58a8cb222cd5174df9aa000e57f79700f1461d2e965
  namespace: triage
immutable: true
data:
  routing.json: '{"threshold": 0.5}'
binaryData:
  table.bin: AP8=
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pins-sha256-f7f14bcecac76fd3ac1006659da8a0499aa686bd3bab72276c764566f91b53a1
  namespace: triage
immutable: true
data:
  models.json: "{\"files\":{\"model.safetensors\":{\"digest\":\"sha256:1b51f43b431fb1732bb64db4e830795ccb5171e9de39b452d09d37c5a5e74422\",\"size\":23},\"notes/read me.txt\":{\"digest\":\"sha256:b35e09fa2ced9ebcad9d16336fb961146fe34bfbebc562679da85f8a314c9dca\",\"size\":3},\"notes/\U0001F600.txt\":{\"digest\":\"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855\",\"size\":0},\"notes/Ａ.txt\":{\"digest\":\"sha256:a1fce4363854ff888cff4b8e7875d600c2682390412a8cf79b37d0b11148b0fa\",\"size\":1},\"tokenizer.json\":{\"digest\":\"sha256:53318f1bcb5df25d415ec57b21a15300f3686727a235a4c4ac9c93e97ea88423\",\"size\":20}},\"schema\":\"modelseal.dev/pins/v1\"}"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: triage
  namespace: triage
spec:
  selector:
    matchLabels:
      app: triage
  template:
    metadata:
      labels:
        app: triage
      annotations:
        modelseal.dev/bundle: sha256:1039ff0ee89b46f9e3234d527f4343823705416dfd496de79974caaa38fba9cb
    spec:
      containers:
      - name: server
        image: registry.example/server@sha256:b3eacd33433b31b5252351032c9b3e7a2e7aa7738d5decdf0dd6c62680853c06
        volumeMounts:
        - mountPath: /m
          name: models
          readOnly: true
        - mountPath: /routing
          name: routing
      volumes:
      - emptyDir: {}
        name: models
      - name: models-source
        persistentVolumeClaim:
          claimName: models
      - configMap:
          name: routing-sha256-2d8c19871262e48fe471e58a8cb222cd5174df9aa000e57f79700f1461d2e965
        name: routing
      - name: modelseal-pins
        configMap:
          name: pins-sha256-f7f14bcecac76fd3ac1006659da8a0499aa686bd3bab72276c764566f91b53a1
      initContainers:
      - name: modelseal-pin-check
        image: registry.example/modelseal@sha256:d2d2328e3359f3de3515871090d1316cbcdc5383204c204f9390788c3ef8618f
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
        - name: models
          mountPath: /modelseal/target/models
