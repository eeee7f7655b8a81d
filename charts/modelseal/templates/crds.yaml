{{- /* Helm never upgrades what is in a chart's own crds/ folder, so these are templates. */}}
{{- if .Values.installCRDs }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false" }}
{{- $_ := set $crd.metadata "annotations" $keep }}
---
{{ toYaml $crd }}
{{- else }}
{{- fail "files/crds is a link to the repository's crds/, and this copy of the chart lost it. Use the archive that `helm package charts/modelseal` makes." }}
{{- end }}
{{- end }}
