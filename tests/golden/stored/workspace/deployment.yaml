apiVersion: apps/v1
kind: Deployment
metadata:
  name: triage
spec:
  selector:
    matchLabels:
      app: triage
  template:
    metadata:
      labels:
        app: triage
    spec:
      containers:
      - name: server
        image: registry.example/server@sha256:b3eacd33433b31b5252351032c9b3e7a2e7aa7738d5decdf0dd6c62680853c06
        volumeMounts:
        - name: models
          mountPath: /m
        - name: routing
          mountPath: /routing
      volumes:
      - name: models
        persistentVolumeClaim:
          claimName: models
      - name: routing
        configMap:
          name: routing
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: routing
data:
  routing.json: '{"threshold": 0.5}'
binaryData:
  table.bin: AP8=
