# The webhook only reads.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "modelseal.clusterMetadata" (list . "modelseal-webhook") }}
rules:
  {{- include "modelseal.readPolicy" . | nindent 2 }}
  # A review of exec or attach names the pod, and does not carry it.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "modelseal.metadata" (list . "modelseal-webhook") }}
rules:
  - apiGroups: [modelseal.dev]
    resources: [retentions]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ quote .Values.certificates.secretName }}]
    verbs: [get, list, watch]
