apiVersion: modelseal.dev/v1alpha1
kind: ModelRollback
metadata:
  name: triage
  namespace: prod
spec:
  kind: Deployment
  name: triage
  bundle: sha256:0300ce3aef7ccbdf08f50d3eaeaad4b0e4d59837d83b8d116df42e5c36b08eac
