apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "modelseal.clusterMetadata" (list . "modelseal-operator") }}
rules:
  {{- include "modelseal.readPolicy" . | nindent 2 }}
  - apiGroups: [modelseal.dev]
    resources: [modelendpoints]
    verbs: [get, list, watch]
  - apiGroups: [modelseal.dev]
    resources: [modelreleases/status, modelendpoints/status, modelrollbacks/status, withdrawals/status, judgements/status]
    verbs: [get, patch]
  # Carries the Withdrawal of a record to its bytes.
  - apiGroups: [modelseal.dev]
    resources: [withdrawals]
    verbs: [create]
  # A rollback rewrites the pod template, restores ConfigMaps, and ends the pods that are left.
  - apiGroups: [modelseal.dev]
    resources: [modelrollbacks]
    verbs: [get, list, watch, create, delete]
  {{- include "modelseal.onWorkloads" (list . "get, list, watch, patch") | nindent 2 }}
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  # Wakes a controller that backed off while its release was refused.
  - apiGroups: [apps]
    resources: [deployments/status, replicasets/status]
    verbs: [patch]
  # A ModelEndpoint's children.
  - apiGroups: [modelseal.dev]
    resources: [modelendpoints/finalizers]
    verbs: [update]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [create, update, delete]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, update]
  # The Jobs that stage a rollback.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports]
    verbs: [get, list, create, patch, delete]
  {{- if ne (include "modelseal.certificateDuty" .) "nothing" }}
  # Without create, so that a webhook that was switched off stays off.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    resourceNames: [modelseal]
    verbs: [get, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "modelseal.metadata" (list . "modelseal-operator") }}
rules:
  - apiGroups: [modelseal.dev]
    resources: [retentions, lineagepacks, ledgersegments]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [modelseal-ledger-key, {{ quote .Values.certificates.secretName }}]
    verbs: [get]
  {{- if eq .Values.certificates.mode "operator" }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ quote .Values.certificates.secretName }}]
    verbs: [update]
  {{- end }}
  # RBAC cannot limit create by name.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
