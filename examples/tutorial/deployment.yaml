# The service as a team runs it before modelseal. The tutorial fills in the two capitalised words.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: router
spec:
  selector:
    matchLabels: {app: router}
  template:
    metadata:
      labels: {app: router}
    spec:
      containers:
        - name: server
          image: IMAGE
          readinessProbe:
            tcpSocket: {port: 8080}
            periodSeconds: 1
          volumeMounts:
            - {name: model, mountPath: /model}
            - {name: head, mountPath: /config}
      volumes:
        - name: model
          hostPath: {path: MODEL_PATH}
        - name: head
          configMap: {name: head}
---
apiVersion: v1
kind: Service
metadata:
  name: router
spec:
  selector: {app: router}
  ports:
    - port: 8080
