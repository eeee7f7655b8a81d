{{- /*
What reaches the webhook. Deletes, /scale and Withdrawals never do, nor updates that leave the bound fields alone,
so they pass with the webhook down. Creates have webhooks of their own, which spares them the cost of CEL.
*/ -}}

{{- /* CEL: the maps `new` and `old` agree on every key but the `free` ones. A key that nobody listed is bound. */ -}}
{{- define "modelseal.cel.same" -}}
({{ .new }}.all(k, k in {{ toJson .free }} || (k in {{ .old }} && {{ .new }}[k] == {{ .old }}[k]))
  && {{ .old }}.all(k, k in {{ toJson .free }} || k in {{ .new }}))
{{- end -}}

{{- /* CEL: the field path in `.` reads a label or annotation that differs between the templates `a` and `b`. */ -}}
{{- define "modelseal.cel.readsChange" -}}
[{{ . }}.?fieldRef.?fieldPath.orValue('').split("'")].exists(p, size(p) == 3 && (p[0] == 'metadata.labels['
  ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]
  : a.?metadata.?annotations[?p[1]] != b.?metadata.?annotations[?p[1]]))
{{- end -}}

{{- /*
CEL: the update changes a bound field of the pod template at the dotted path in `.`.
The free fields are those of core/binding/podspec.py; a test holds the two together.
*/ -}}
{{- define "modelseal.cel.changesBound" -}}
{{- $podFree := list "activeDeadlineSeconds" "affinity" "automountServiceAccountToken" "hostUsers" "hostname"
  "hostnameOverride" "imagePullSecrets" "nodeName" "nodeSelector" "os" "overhead" "preemptionPolicy" "priority"
  "priorityClassName" "readinessGates" "resourceClaims" "resources" "restartPolicy" "runtimeClassName"
  "schedulerName" "schedulingGates" "serviceAccount" "serviceAccountName" "setHostnameAsFQDN" "subdomain"
  "terminationGracePeriodSeconds" "tolerations" "topologySpreadConstraints" -}}
{{- $podApart := list "containers" "initContainers" "securityContext" -}}
{{- $containerFree := list "imagePullPolicy" "ports" "resizePolicy" "resources" "terminationMessagePolicy" -}}
{{- $containerApart := list "livenessProbe" "readinessProbe" "startupProbe" "securityContext" -}}
{{- $containerParts := list "livenessProbe.?exec" "readinessProbe.?exec" "startupProbe.?exec"
  "securityContext.?privileged" "securityContext.?procMount" "securityContext.?capabilities.?add" -}}
{{- $at := ternary "" (printf ".?%s.orValue({})" (replace "." ".?" .)) (empty .) -}}
[object{{ $at }}].exists(a, [oldObject{{ $at }}].exists(b, a != b && (
  ['modelseal.dev/bundle', 'modelseal.dev/inputs'].exists(k,
    a.?metadata.?annotations[?k] != b.?metadata.?annotations[?k])
  || [a.?spec.orValue({})].exists(s, [b.?spec.orValue({})].exists(t,
    (s != t && !(
      {{- include "modelseal.cel.same" (dict "new" "s" "old" "t" "free" (concat $podFree $podApart)) | nindent 6 }}
      && s.?securityContext.?sysctls == t.?securityContext.?sysctls
      && ['initContainers', 'containers'].all(f,
        s[?f].orValue([]).map(c, c.name) == t[?f].orValue([]).map(c, c.name)
        && s[?f].orValue([]).all(c, t[f].exists(d, c.name == d.name
          {{- range $containerParts }}
          && c.?{{ . }} == d.?{{ . }}
          {{- end }}
          && {{ include "modelseal.cel.same" (dict "new" "c" "old" "d" "free" (concat $containerFree $containerApart)) }}
    )))))
    || ((a.?metadata.?labels != b.?metadata.?labels || a.?metadata.?annotations != b.?metadata.?annotations) && (
      ['initContainers', 'containers'].exists(f, s[?f].orValue([]).exists(c, c.?env.orValue([]).exists(e,
        {{- include "modelseal.cel.readsChange" "e.?valueFrom" | nindent 8 }})))
      || s.?volumes.orValue([]).exists(v, ([v] + v.?projected.?sources.orValue([])).exists(w,
        w.?downwardAPI.?items.orValue([]).exists(i,
          {{- include "modelseal.cel.readsChange" "i" | nindent 10 }})))
    ))
  ))
)))
{{- end -}}

{{- /* CEL: the update changes an InferenceService's predictor, which is no pod template, in more than its scale. */ -}}
{{- define "modelseal.cel.changesPredictor" -}}
[object.?spec.?predictor.orValue({})].exists(a, [oldObject.?spec.?predictor.orValue({})].exists(b,
  !{{ include "modelseal.cel.same" (dict "new" "a" "old" "b" "free" (list "minReplicas" "maxReplicas")) }}))
{{- end -}}

{{- define "modelseal.admission.common" -}}
admissionReviewVersions: [v1]
sideEffects: None
matchPolicy: Equivalent
timeoutSeconds: {{ .Values.webhook.timeoutSeconds }}
clientConfig:
  service:
    name: modelseal-webhook
    namespace: {{ .Release.Namespace | quote }}
    path: /validate
    port: 443
  {{- if and (eq .Values.certificates.mode "secret") .Values.certificates.caBundle }}
  caBundle: {{ .Values.certificates.caBundle | b64enc }}
  {{- end }}
{{- end -}}

{{- /* Nothing that the webhook needs in order to start may wait for it. */ -}}
{{- define "modelseal.admission.elsewhere" -}}
namespaceSelector:
  matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, {{ .Release.Namespace | quote }}]}
{{- end -}}

{{- define "modelseal.admission.optedIn" -}}
{{ include "modelseal.admission.common" . }}
failurePolicy: Fail
{{ include "modelseal.admission.elsewhere" . }}
    - {key: modelseal.dev/contract, operator: Exists}
{{- end -}}

{{- $template := list "spec.template" -}}
{{- $kinds := list
  (dict "name" "pods" "group" "" "version" "v1" "resources" (list "pods") "paths" (list "")
    "subresources" (list "pods/status" "pods/ephemeralcontainers" "pods/resize"))
  (dict "name" "replicationcontrollers" "group" "" "version" "v1" "resources" (list "replicationcontrollers") "paths" $template)
  (dict "name" "apps" "group" "apps" "version" "v1" "paths" $template
    "resources" (list "daemonsets" "deployments" "replicasets" "statefulsets"))
  (dict "name" "jobs" "group" "batch" "version" "v1" "resources" (list "jobs") "paths" $template)
  (dict "name" "cronjobs" "group" "batch" "version" "v1" "resources" (list "cronjobs")
    "paths" (list "spec.jobTemplate.spec.template"))
-}}
{{- range .Values.workloadKinds -}}
{{- $kinds = append $kinds (dict "name" (printf "%s.%s" .plural .group) "group" .group "version" .version
  "resources" (list .plural) "paths" .templatePaths) -}}
{{- end -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: modelseal
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/instance: {{ .Release.Name | quote }}
  {{- if eq .Values.certificates.mode "cert-manager" }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/modelseal-webhook
  {{- end }}
webhooks:
  - name: workloads.modelseal.dev
    {{- include "modelseal.admission.optedIn" . | nindent 4 }}
    rules:
      {{- range $kinds }}
      - operations: [CREATE]
        apiGroups: [{{ .group | quote }}]
        apiVersions: [{{ .version | quote }}]
        resources: {{ toJson .resources }}
        scope: Namespaced
      {{- end }}
      - operations: [CONNECT]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [pods/exec, pods/attach]
        scope: Namespaced
  {{- range $kinds }}
  - name: {{ .name }}.updates.modelseal.dev
    {{- include "modelseal.admission.optedIn" $ | nindent 4 }}
    rules:
      - operations: [UPDATE]
        apiGroups: [{{ .group | quote }}]
        apiVersions: [{{ .version | quote }}]
        resources: {{ concat .resources (default list .subresources) | toJson }}
        scope: Namespaced
    matchConditions:
      - name: changes-a-bound-field
        expression: |-
          {{- range $index, $path := .paths }}
          {{- if $index }} ||{{ end }}
          {{- include (ternary "modelseal.cel.changesPredictor" "modelseal.cel.changesBound" (eq $path "spec.predictor")) $path | nindent 10 }}
          {{- end }}
  {{- end }}
  # In every namespace, so that a ConfigMap which was made before the opt-in cannot lie.
  - name: config.modelseal.dev
    {{- include "modelseal.admission.common" . | nindent 4 }}
    failurePolicy: Fail
    {{- include "modelseal.admission.elsewhere" . | nindent 4 }}
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [configmaps]
        scope: Namespaced
    matchConditions:
      - name: is-named-by-its-content
        expression: object.metadata.?name.orValue('').matches('-sha256-[0-9a-f]{64}$')
      - name: changes-the-content
        expression: oldObject == null || ['data', 'binaryData', 'immutable'].exists(f, object[?f] != oldObject[?f])
  {{- /* A Judgement may be a restriction, which must not wait for the webhook. A malformed one counts for nothing. */}}
  {{- range list
    (dict "name" "objects" "policy" "Fail" "resources" (list "closurecontracts" "lineagepacks" "modelreleases" "trustpolicies"))
    (dict "name" "judgements" "policy" "Ignore" "resources" (list "judgements"))
  }}
  - name: {{ .name }}.modelseal.dev
    {{- include "modelseal.admission.common" $ | nindent 4 }}
    failurePolicy: {{ .policy }}
    {{- include "modelseal.admission.elsewhere" $ | nindent 4 }}
    rules:
      - operations: [CREATE, UPDATE]
        apiGroups: [modelseal.dev]
        apiVersions: [v1alpha1]
        resources: {{ toJson .resources }}
        scope: "*"
    matchConditions:
      - name: changes-the-spec
        expression: oldObject == null || object.?spec != oldObject.?spec
  {{- end }}
