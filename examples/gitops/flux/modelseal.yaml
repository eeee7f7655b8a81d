# modelseal itself, from the packaged chart: Flux drops the link to the CRDs from a git checkout.
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: modelseal, namespace: flux-system}
spec:
  interval: 1h
  url: oci://registry.example.com/charts/modelseal
  ref: {tag: 0.1.0}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: modelseal, namespace: flux-system}
spec:
  interval: 10m
  releaseName: modelseal
  targetNamespace: modelseal-system
  install: {createNamespace: true}
  chartRef: {kind: OCIRepository, name: modelseal}
  # Drift correction would switch the webhook back on in an emergency.
  driftDetection: {mode: warn}
  values:
    image: {repository: registry.example.com/modelseal, tag: 0.1.0}
