# Roles for people and pipelines. The chart binds none of them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "modelseal.clusterMetadata" (list . "modelseal-auditor") }}
rules:
  {{- include "modelseal.readFleet" . | nindent 2 }}
  - apiGroups: [modelseal.dev]
    resources: [ledgersegments]
    verbs: [get, list, watch]
---
# For a RoleBinding in each namespace that the author releases to.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "modelseal.clusterMetadata" (list . "modelseal-release-author") }}
rules:
  - apiGroups: [modelseal.dev]
    resources: [modelreleases, lineagepacks, modelendpoints, modelrollbacks]
    verbs: [get, list, watch, create, patch, update, delete]
  - apiGroups: [modelseal.dev]
    resources: [modelendpoints/scale]
    verbs: [get, patch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "modelseal.clusterMetadata" (list . "modelseal-withdrawer") }}
rules:
  {{- include "modelseal.readFleet" . | nindent 2 }}
  - apiGroups: [modelseal.dev]
    resources: [withdrawals, judgements]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "modelseal.clusterMetadata" (list . "modelseal-policy-admin") }}
rules:
  {{- include "modelseal.readFleet" . | nindent 2 }}
  - apiGroups: [modelseal.dev]
    resources: [closurecontracts, trustpolicies, judgements]
    verbs: [create, patch, update, delete]
  # Lets someone who may edit a namespace change or remove its contract label.
  - apiGroups: [modelseal.dev]
    resources: [closurecontracts]
    verbs: [unbind]
  # For `modelseal audit prune`. Without prune, delete is refused: deleting the namespace cannot take the ledger.
  - apiGroups: [modelseal.dev]
    resources: [ledgersegments]
    verbs: [get, list, delete, prune]
---
# For a backup tool, while it restores. What it creates is believed.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "modelseal.clusterMetadata" (list . "modelseal-restorer") }}
rules:
  - apiGroups: [modelseal.dev]
    resources: [withdrawals, retentions, lineagepacks, ledgersegments]
    verbs: [get, create, restore]
