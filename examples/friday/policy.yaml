apiVersion: v1
kind: Namespace
metadata:
  name: prod
  labels:
    modelseal.dev/contract: triage
---
apiVersion: modelseal.dev/v1alpha1
kind: ClosureContract
metadata:
  name: triage
spec:
  revision: 1
  use: document-triage
  trustPolicy: triage
  requires:
    - {kind: tokenizer, via: component}
    - {kind: dataset, via: trained-on, under: weights}
    - {kind: code, under: weights}
    - {kind: recipe, under: weights}
  evaluations:
    - kind: accuracy
      minCases: 1000
      thresholds:
        - {metric: macro_f1, min: 0.85}
  quorum: 1
  recovery: Required
---
# The private halves of these keys were thrown away.
apiVersion: modelseal.dev/v1alpha1
kind: TrustPolicy
metadata:
  name: triage
spec:
  checkerImages:
    - registry.example/modelseal@sha256:f2072892d25583f23de409c3f1e0f0f5dcd2f31b51c3f657a858b268a6f4410d
  identities:
    - name: trainer
      grants:
      - role: builder
      keys:
      - |
        -----BEGIN PUBLIC KEY-----
        MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE3nmGkG1Scz0itbaNpR/sowsk//Sz
        Szm6sTzoDm7BqfFhpTXnAsDsdw4hA9LhIAhj+tOmudqc45R7PcDD/gWi2Q==
        -----END PUBLIC KEY-----
    - name: evaluator
      grants:
      - role: evaluator
      keys:
      - |
        -----BEGIN PUBLIC KEY-----
        MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEhyDzH/F4v2EVvX9X+zOZyN+/sx4V
        yIpePdoN9Mgv4rZP7htTWt3QZy75ZtcxqZaY2yHvjkCXSOicNwgS0D+znQ==
        -----END PUBLIC KEY-----
    - name: data-office
      grants:
      - role: data-office
      keys:
      - |
        -----BEGIN PUBLIC KEY-----
        MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEA3DVmG6/ErROBWZ3Bdj5MNArH/hY
        goZV8KcsQ2C8vfICsqNYBdOW96kzYH5EK/U4pyK1dpnA6iIzCxodw4l6aQ==
        -----END PUBLIC KEY-----
    - name: ana
      grants:
      - role: release-approver
      keys:
      - |
        -----BEGIN PUBLIC KEY-----
        MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE0FSk0Jx0X6pccyBxp6NZLavaxLAZ
        S5C1ErdlBFo6FvkOYS+4zdM18OBEqH9q3SqXxzyeYVDM7BPtjfv8bwtI/g==
        -----END PUBLIC KEY-----
