{{- if eq .Values.certificates.mode "cert-manager" }}
{{- $seconds := int64 .Values.certificates.lifetimeSeconds }}
{{- if lt $seconds 3600 }}
{{- fail "cert-manager needs certificates.lifetimeSeconds to be at least 3600" }}
{{- end }}
{{- if not .Values.certificates.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "modelseal.metadata" (list . "modelseal-self-signed") }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "modelseal.metadata" (list . "modelseal-ca") }}
spec:
  isCA: true
  commonName: modelseal-ca
  secretName: modelseal-ca
  duration: 87600h
  # cert-manager injects one CA at a time, so a renewed CA must still vouch for the certificate in use.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {name: modelseal-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "modelseal.metadata" (list . "modelseal-ca") }}
spec:
  ca: {secretName: modelseal-ca}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "modelseal.metadata" (list . "modelseal-webhook") }}
spec:
  dnsNames: [modelseal-webhook.{{ .Release.Namespace }}.svc]
  secretName: {{ .Values.certificates.secretName | quote }}
  duration: {{ $seconds }}s
  renewBefore: {{ div $seconds 2 }}s
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {{ .Values.certificates.issuerRef | default (dict "name" "modelseal-ca") | toJson }}
{{- end }}
