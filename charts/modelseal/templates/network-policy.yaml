{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "modelseal.metadata" (list . "modelseal") }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: modelseal
  policyTypes: [Ingress]
  ingress:
    - ports: [{protocol: TCP, port: 8443}]
      {{- with .Values.networkPolicy.admissionFrom }}
      from: {{ toJson . }}
      {{- end }}
    - ports: [{protocol: TCP, port: 8080}]
      {{- with .Values.networkPolicy.metricsFrom }}
      from: {{ toJson . }}
      {{- end }}
{{- end }}
