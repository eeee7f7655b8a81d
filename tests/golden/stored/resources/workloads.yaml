apiVersion: v1
kind: ConfigMap
metadata:
  name: triage-sha256-45b4a6d7a622392a64ff9e86b984346049ac98b5b014a3a8c44e467da5e0544f
  namespace: prod
immutable: true
data:
  calibration.json: calibration-r7
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: pins-sha256-df1e2fecf6d7e8c4f22e96a2f6dc145785e0579c92554f2458b3bd7aab0d4b59
  namespace: prod
immutable: true
data:
  models.json: '{"files":{"head.json":{"digest":"sha256:b66f5d34b2287f8dbfcabf4affb87c48b4a873bdf9738d13f4ded1d9509acbc2","size":7},"model.onnx":{"digest":"sha256:9ff94c3eb0c1d350b76101c553e6e70c1178b96fc7fd738182e39e2a3f1b9ebe","size":7},"tokenizer.json":{"digest":"sha256:92cec60131c308f120057ae0de86e31f7b1bcd258fcbe04498b1f02cf4688406","size":12}},"schema":"modelseal.dev/pins/v1"}'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: triage
  namespace: prod
spec:
  replicas: 1
  selector:
    matchLabels:
      app: triage
  template:
    metadata:
      labels:
        app: triage
      annotations:
        modelseal.dev/bundle: sha256:0300ce3aef7ccbdf08f50d3eaeaad4b0e4d59837d83b8d116df42e5c36b08eac
    spec:
      containers:
      - name: server
        image: registry.example/triage@sha256:8da8fd8e618e311376df862ce7d5e63127f4e632c0e0105712617e94505a83b0
        args:
        - --models
        - /models
        env:
        - name: THREADS
          value: "1"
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
          name: triage-sha256-45b4a6d7a622392a64ff9e86b984346049ac98b5b014a3a8c44e467da5e0544f
        name: config
      - emptyDir: {}
        name: models
      - name: store
        persistentVolumeClaim:
          claimName: models
      - name: modelseal-pins
        configMap:
          name: pins-sha256-df1e2fecf6d7e8c4f22e96a2f6dc145785e0579c92554f2458b3bd7aab0d4b59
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
        - name: store
          mountPath: /modelseal/source/models
          readOnly: true
        - name: models
          mountPath: /modelseal/target/models
