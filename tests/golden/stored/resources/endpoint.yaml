apiVersion: modelseal.dev/v1alpha1
kind: ModelEndpoint
metadata:
  name: triage-endpoint
  namespace: prod
spec:
  release: r7
  replicas: 2
  template:
    spec:
      nodeSelector:
        pool: cpu
  ports:
  - name: http
    port: 80
    targetPort: 8080
  rollbackReadiness: Hot
