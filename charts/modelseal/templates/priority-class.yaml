{{- if not .Values.priorityClassName -}}
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
{{ include "modelseal.clusterMetadata" (list . "modelseal") }}
value: 1000000000
description: No pod starts in a namespace under contract until modelseal's webhook runs.
{{- end }}
