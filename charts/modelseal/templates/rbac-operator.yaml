apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "modelseal.clusterMetadata" (list . "modelseal-operator") }}
rules:
  {{- include "modelseal.readPolicy" . | nindent 2 }}
  - apiGroups: [modelseal.dev]
    resources: [modelendpoints]
    verbs: [get, list, watch]
  - apiGroups: [modelseal.dev]
    resources:
      - closurecontracts/status
      - trustpolicies/status
      - withdrawals/status
      - judgements/status
      - modelreleases/status
      - modelendpoints/status
    verbs: [patch, update]
  # A rollback rewrites the pod template, restores ConfigMaps, and ends the pods that are left.
  {{- include "modelseal.onWorkloads" (list . "get, list, watch, patch, update") | nindent 2 }}
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch]
  # A ModelEndpoint's children, and the Jobs that stage a rollback.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [create, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create, delete]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, patch]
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
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch, update]
  # The webhook's certificate and the ledger's key.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create, update]
