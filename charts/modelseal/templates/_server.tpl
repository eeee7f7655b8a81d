{{/* What the two Deployments share. Each takes the root context and the component. */}}

{{- define "modelseal.podMetadata" -}}
{{- $root := first . -}}
labels:
  {{- include "modelseal.selector" (last .) | nindent 2 }}
{{- with $root.Values.podAnnotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- define "modelseal.podSpec" -}}
{{- $root := first . -}}
{{- $component := last . -}}
serviceAccountName: modelseal-{{ $component }}
priorityClassName: {{ $root.Values.priorityClassName | default "modelseal" | quote }}
{{- /* The link to the Service modelseal-metrics would set MODELSEAL_METRICS_PORT. */}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
topologySpreadConstraints:
  {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ . }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    matchLabelKeys: [pod-template-hash]
    labelSelector:
      matchLabels:
        {{- include "modelseal.selector" $component | nindent 8 }}
  {{- end }}
volumes:
  - name: tmp
    emptyDir: {medium: Memory, sizeLimit: 64Mi}
{{- with $root.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- with $root.Values.nodeSelector }}
nodeSelector:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $root.Values.tolerations }}
tolerations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* Ends with env, so that a caller can add to it. */}}
{{- define "modelseal.container" -}}
{{- $root := first . -}}
{{- $component := last . -}}
image: {{ include "modelseal.image" $root | quote }}
command: [modelseal-{{ $component }}]
resources:
  {{- toYaml (get $root.Values $component).resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
terminationMessagePolicy: FallbackToLogsOnError
volumeMounts:
  - {name: tmp, mountPath: /tmp}
startupProbe:
  httpGet: {path: /healthz, port: metrics}
  periodSeconds: 1
  timeoutSeconds: 5
  failureThreshold: 300
livenessProbe:
  httpGet: {path: /healthz, port: metrics}
  timeoutSeconds: 10
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /readyz, port: metrics}
  periodSeconds: 2
  timeoutSeconds: 5
env:
  - name: POD_NAME
    valueFrom: {fieldRef: {fieldPath: metadata.name}}
  - name: MODELSEAL_NAMESPACE
    value: {{ $root.Release.Namespace | quote }}
  - name: MODELSEAL_IMAGE
    value: {{ include "modelseal.image" $root | quote }}
  - name: MODELSEAL_WORKLOAD_KINDS
    value: {{ toJson $root.Values.workloadKinds | quote }}
  - name: MODELSEAL_TLS_SECRET
    value: {{ $root.Values.certificates.secretName | quote }}
{{- end }}
