{{- define "modelseal.labels" -}}
app.kubernetes.io/name: modelseal
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* Takes the component: webhook or operator. */}}
{{- define "modelseal.selector" -}}
app.kubernetes.io/name: modelseal
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes the root context and a name. */}}
{{- define "modelseal.clusterMetadata" -}}
metadata:
  name: {{ index . 1 }}
  labels:
    {{- include "modelseal.labels" (first .) | nindent 4 }}
{{- end }}

{{- define "modelseal.metadata" -}}
metadata:
  name: {{ index . 1 }}
  namespace: {{ (first .).Release.Namespace | quote }}
  labels:
    {{- include "modelseal.labels" (first .) | nindent 4 }}
{{- end }}

{{- define "modelseal.image" -}}
{{- with .Values.image }}
{{- if not (and .repository (or .digest .tag)) }}
{{- fail "no modelseal image is published. Build and push one (docker build --push --tag REGISTRY/modelseal:TAG .), then pass --set image.repository=REGISTRY/modelseal with --set image.digest=sha256:… or --set-string image.tag=TAG" }}
{{- end }}
{{- .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag }}{{ end }}
{{- end }}
{{- end }}

{{/* What the operator does about the webhook's certificate: issue, publish or nothing. */}}
{{- define "modelseal.certificateDuty" -}}
{{- with .Values.certificates }}
{{- if eq .mode "operator" }}issue{{ else if and (eq .mode "secret") (not .caBundle) }}publish{{ else }}nothing{{ end }}
{{- end }}
{{- end }}
