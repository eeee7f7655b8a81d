{{- $operator := list . "operator" -}}
{{- $certificates := .Values.certificates -}}
{{- if and $certificates.caBundle (ne $certificates.mode "secret") }}
{{- fail "certificates.caBundle is only for certificates.mode=secret; unset it, or change the mode" }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
{{ include "modelseal.metadata" (list . "modelseal-operator") }}
spec:
  replicas: {{ .Values.operator.replicas }}
  selector:
    matchLabels:
      {{- include "modelseal.selector" "operator" | nindent 6 }}
  template:
    metadata:
      {{- include "modelseal.podMetadata" $operator | nindent 6 }}
    spec:
      {{- include "modelseal.podSpec" $operator | nindent 6 }}
      containers:
        - name: operator
          ports:
            - {name: metrics, containerPort: 8080}
          {{- include "modelseal.container" $operator | nindent 10 }}
            - name: MODELSEAL_CERTIFICATES
              value: {{ include "modelseal.certificateDuty" . }}
            - name: MODELSEAL_CERTIFICATE_SECONDS
              value: {{ int64 $certificates.lifetimeSeconds | quote }}
            - name: MODELSEAL_STAGING_SECONDS
              value: {{ int64 .Values.operator.stagingSeconds | quote }}
