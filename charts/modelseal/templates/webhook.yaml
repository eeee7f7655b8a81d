{{- $webhook := list . "webhook" -}}
apiVersion: apps/v1
kind: Deployment
{{ include "modelseal.metadata" (list . "modelseal-webhook") }}
spec:
  replicas: {{ .Values.webhook.replicas }}
  {{- /* There is no preStop: on SIGTERM a replica goes on answering while it asks its clients to leave. */}}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "modelseal.selector" "webhook" | nindent 6 }}
  template:
    metadata:
      {{- include "modelseal.podMetadata" $webhook | nindent 6 }}
    spec:
      {{- include "modelseal.podSpec" $webhook | nindent 6 }}
      containers:
        - name: webhook
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
          {{- include "modelseal.container" $webhook | nindent 10 }}
---
apiVersion: v1
kind: Service
{{ include "modelseal.metadata" (list . "modelseal-webhook") }}
spec:
  selector:
    {{- include "modelseal.selector" "webhook" | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "modelseal.metadata" (list . "modelseal-webhook") }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "modelseal.selector" "webhook" | nindent 6 }}
