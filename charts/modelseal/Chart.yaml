apiVersion: v2
name: modelseal
description: Admit only verified model releases to Kubernetes, and roll them back whole.
type: application
version: 0.1.0
appVersion: 0.1.0
# ValidatingAdmissionPolicy and matchConditions are stable from 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [admission, machine-learning, provenance, rollback]
