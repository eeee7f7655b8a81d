{{- define "modelseal.monitoringMetadata" -}}
{{ include "modelseal.metadata" . }}
    {{- with (first .).Values.monitoring.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end -}}
apiVersion: v1
kind: Service
{{ include "modelseal.metadata" (list . "modelseal-metrics") }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  # An unready replica is the one whose metrics matter.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: modelseal
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "modelseal.monitoringMetadata" (list . "modelseal") }}
spec:
  selector:
    matchLabels:
      {{- include "modelseal.selector" "metrics" | nindent 6 }}
  endpoints:
    - port: metrics
{{- end }}
{{- if .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "modelseal.monitoringMetadata" (list . "modelseal") }}
spec:
  {{- .Files.Get "files/monitoring/rules.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
{{ include "modelseal.monitoringMetadata" (list . "modelseal-dashboard") }}
    grafana_dashboard: "1"
data:
  modelseal.json: {{ .Files.Get "files/monitoring/dashboard.json" | toJson }}
{{- end }}
