apiVersion: v1
kind: Namespace
metadata:
  name: triage
  labels:
    modelseal.dev/contract: triage
---
apiVersion: modelseal.dev/v1alpha1
kind: ClosureContract
metadata:
  name: triage
spec:
  revision: 1
  use: triage
  trustPolicy: triage
  requires:
  - kind: dataset
    via: trained-on
  - kind: code
  - kind: recipe
  evaluations:
  - kind: accuracy
    minCases: 100
    thresholds:
    - metric: accuracy
      min: 0.8
  quorum: 1
  recovery: Required
---
apiVersion: modelseal.dev/v1alpha1
kind: TrustPolicy
metadata:
  name: triage
spec:
  checkerImages:
  - registry.example/modelseal@sha256:d2d2328e3359f3de3515871090d1316cbcdc5383204c204f9390788c3ef8618f
  identities:
  - name: trainer
    grants:
    - role: builder
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE6xSFxE5QZGDDbsyIKCwzzqweOtXu
      Arg3TUq44nf5oqKiTtDPEjhnixVYM0PWVhj5IqJPi6TA0DJcl1XTsNcUzw==
      -----END PUBLIC KEY-----
  - name: evaluator
    grants:
    - role: evaluator
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE20rzDOAEcB/w9sscLfcacVbIj5Sw
      3p/6gg7MeDp1CjeUO4bOL3oRhBDeG8QwEXWzY4n/+NEr1hD8H+rLfOEJAQ==
      -----END PUBLIC KEY-----
  - name: office
    grants:
    - role: data-office
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEn6+HXiL3Esp3sXzGwu13f4Gt8akS
      HR9gGPGS4DSpAa4KZeMFF32f9huCKSzpmyP+PQArF6zC5iLjVXkNsMP85Q==
      -----END PUBLIC KEY-----
  - name: ana
    grants:
    - role: release-approver
    keys:
    - |
      -----BEGIN PUBLIC KEY-----
      MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEtzVobYqlDmsfqlmCeuuqWWSRsR8q
      fBG7n88O3+kktdWxY36CM9buA9FurickYMQieBXoydx1HZM5O1c00fknFA==
      -----END PUBLIC KEY-----
