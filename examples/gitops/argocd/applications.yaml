apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: modelseal, namespace: argocd}
spec:
  project: default
  source:
    repoURL: registry.example.com/charts
    chart: modelseal
    targetRevision: 0.1.0
    helm:
      valuesObject:
        image: {repository: registry.example.com/modelseal, tag: 0.1.0}
  destination: {server: "https://kubernetes.default.svc", namespace: modelseal-system}
  ignoreDifferences:
    - group: admissionregistration.k8s.io
      kind: ValidatingWebhookConfiguration
      name: modelseal
      jqPathExpressions: [".webhooks[].clientConfig.caBundle"]
  syncPolicy:
    # Self-healing would switch the webhook back on in an emergency.
    automated: {prune: true, selfHeal: false}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
---
# Withdrawals and Judgements, apart, so that a refused workload cannot hold them up.
# No pruning: the API server refuses to delete a Withdrawal.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: model-restrictions, namespace: argocd}
spec:
  project: default
  source: {repoURL: "https://git.example.com/fleet.git", targetRevision: main, path: restrictions}
  destination: {server: "https://kubernetes.default.svc"}
  syncPolicy:
    automated: {prune: false, selfHeal: true}
    syncOptions: [ServerSideApply=true]
---
# Contracts, trust and labelled Namespaces.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: model-policy, namespace: argocd}
spec:
  project: default
  source: {repoURL: "https://git.example.com/fleet.git", targetRevision: main, path: policy}
  destination: {server: "https://kubernetes.default.svc"}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [ServerSideApply=true]
---
# What `modelseal render` writes: releases, config and workloads, in one commit.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: models, namespace: argocd}
spec:
  project: default
  source: {repoURL: "https://git.example.com/fleet.git", targetRevision: main, path: models}
  destination: {server: "https://kubernetes.default.svc"}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [ServerSideApply=true]
