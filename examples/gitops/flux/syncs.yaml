# Withdrawals and Judgements. They depend on no other sync, so a refused workload cannot hold them up.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: model-restrictions, namespace: flux-system}
spec:
  interval: 1m
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./restrictions
  # The API server refuses to delete a Withdrawal.
  prune: false
---
# Contracts, trust and labelled Namespaces.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: model-policy, namespace: flux-system}
spec:
  interval: 10m
  retryInterval: 1m
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./policy
  prune: true
  wait: true
---
# What `modelseal render` writes: releases, config and workloads, in one commit.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: models, namespace: flux-system}
spec:
  interval: 10m
  retryInterval: 1m
  dependsOn: [{name: model-policy}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./models
  prune: true
  wait: true
