apiVersion: v1
kind: Namespace
metadata:
  name: prod
  labels:
    modelseal.dev/contract: standard
---
apiVersion: modelseal.dev/v1alpha1
kind: ClosureContract
metadata:
  name: standard
spec:
  revision: 1
  use: triage
  trustPolicy: standard
  requires:
  - kind: tokenizer
    via: component
  - kind: dataset
    via: trained-on
    under: adapter
  - kind: code
    under: adapter
  - kind: recipe
    under: adapter
  evaluations:
  - thresholds:
    - metric: f1
      min: 0.8
    maxAgeDays: 60
  publication:
    minReplications: 1
  obligations:
  - name: summary
    due: '2027-01-01T15:25:09+00:00'
    deliverable: a summary
    source: the licence
  rules:
  - name: sound
    anyOf:
    - all-ancestors-valid
    - predictions-kept
    - sources-licensed
    - has:code
  free:
    secretEnv:
    - TOKEN
    env:
    - ZONE
    mounts:
    - /var/run/mesh
  sidecars:
  - name: mesh
    image: registry.example/mesh@sha256:d30ca7a7a32bf5772dc5eb2a2e7bd35737eff795ad74f2479b359716b59abdfa
    placeholder: auto
  exemptions:
  - name: train
    image: registry.example/train@sha256:116f54c41d0405dbb10e7b04ebc31e262a5b8c85c1233fcf36eaee344d91ae58
    requireInputs: true
---
apiVersion: modelseal.dev/v1alpha1
kind: TrustPolicy
metadata:
  name: standard
spec:
  identities:
  - name: trainer
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAExZk+1j+bNvXx6rMZKk1T+yi/OO49
      z/qzF8yBQcL9AlPPbqIdRPtuafIcHswkHY1y0qfxSvpIX8ojaB6hhdFLiQ==
      -----END PUBLIC KEY-----
    grants:
    - role: builder
  - name: evaluator
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEdaqBILNrRR3moRuzBmd6JDRRTCMN
      2WjZRxO9JInegybm5ve3h6kb9opGYVkvUg6bZ/z8IsA8gvB0h/GJcGXKGA==
      -----END PUBLIC KEY-----
    grants:
    - role: evaluator
  - name: data-office
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAED1Dp8JvhnWZ6SB8DSLR5QDrfp29Q
      ocY/1fUetNpsMS/LGVrJX3zGopBIyjaTjgndgIedvGA+yV9YU3gQEKPIDQ==
      -----END PUBLIC KEY-----
    grants:
    - role: data-office
  - name: ana
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEaJNIegYOVXK/RFpYjRuIlSNbeoJ4
      RDt/aANvF5I/tr5cEwVGF4M0hVPra4fyhOCoHatXtiC/5OY/N8Wd5XhkLw==
      -----END PUBLIC KEY-----
    grants:
    - role: release-approver
  - name: ben
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEfciSTpC3TpyqA+yyvDLHiUsycvKv
      UyCXJSEQ7ul6c2Oa7L7WuGPRcr2zhWfzvgjQe3a8Xum6Ponl799n4JePtg==
      -----END PUBLIC KEY-----
    grants:
    - role: release-approver
      notBefore: '2026-12-03T15:25:09Z'
      notAfter: '2028-01-02T15:25:09Z'
  - name: on-call
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE2PlNi2OJzxTrdgzLnVAOSEEcR3UL
      NbvRmpWSwBaeTzn+7v3pFND+SXDHmwgl9JeiZbN2asZmfW3i7ED85MlRSg==
      -----END PUBLIC KEY-----
    grants:
    - role: exception-approver
  - name: governance
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEdEe+2OB3ubuY6Cq17EdFAx1YxyIT
      EfMatuFhCQ7B4M79PiddDAXjO+sdrhfRPAvoz0MruVy1+tTgGCc6weFo6Q==
      -----END PUBLIC KEY-----
    grants:
    - role: governance
  checkerImages:
  - registry.example/modelseal@sha256:d2d2328e3359f3de3515871090d1316cbcdc5383204c204f9390788c3ef8618f
