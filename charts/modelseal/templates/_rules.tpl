{{/* RBAC rules that several roles share. */}}

{{/* All that a verdict depends on, but the Retentions. */}}
{{- define "modelseal.readPolicy" -}}
- apiGroups: [modelseal.dev]
  resources: [closurecontracts, trustpolicies, withdrawals, judgements, modelreleases, lineagepacks]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get, list, watch]
{{- end }}

{{/* Takes the root context and the verbs, for every kind that holds a pod template. */}}
{{- define "modelseal.onWorkloads" -}}
{{- $verbs := last . -}}
- apiGroups: [""]
  resources: [replicationcontrollers]
  verbs: [{{ $verbs }}]
- apiGroups: [apps]
  resources: [deployments, replicasets, statefulsets, daemonsets]
  verbs: [{{ $verbs }}]
- apiGroups: [batch]
  resources: [jobs, cronjobs]
  verbs: [{{ $verbs }}]
{{- range (first .).Values.workloadKinds }}
- apiGroups: [{{ quote .group }}]
  resources: [{{ quote .plural }}]
  verbs: [{{ $verbs }}]
{{- end }}
{{- end }}

{{/* What the commands that read a cluster list. It holds no Secret, ConfigMap or log. */}}
{{- define "modelseal.readFleet" -}}
{{ include "modelseal.readPolicy" . }}
{{ include "modelseal.onWorkloads" (list . "get, list") }}
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list]
- apiGroups: [modelseal.dev]
  resources: [modelendpoints, modelrollbacks, retentions]
  verbs: [get, list, watch]
{{- end }}
