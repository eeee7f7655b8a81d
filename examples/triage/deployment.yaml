# The service as a team runs it before modelseal: nothing here is pinned.
apiVersion: v1
kind: ConfigMap
metadata:
  name: triage-config
data:
  calibration.json: |
    {"temperature": 1.0}
  routing.json: |
    {
      "queues": {"billing": "finance", "legal": "counsel", "security": "it-desk", "support": "it-desk"},
      "min_confidence": 0.4,
      "fallback": "front-desk"
    }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: triage
spec:
  replicas: 1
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
          image: localhost:5000/triage:r6
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 1
          resources:
            requests:
              cpu: 50m
              memory: 192Mi
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
          volumeMounts:
            - name: models
              mountPath: /models
              readOnly: true
            - name: config
              mountPath: /config
              readOnly: true
      volumes:
        - name: models
          hostPath:
            path: /srv/triage/r6/model
            type: Directory
        - name: config
          configMap:
            name: triage-config
---
apiVersion: v1
kind: Service
metadata:
  name: triage
spec:
  selector:
    app: triage
  ports:
    - name: http
      port: 8080
      targetPort: http
