apiVersion: modelseal.dev/v1alpha1
kind: Withdrawal
metadata:
  name: consent
spec:
  subject: sha256:2a0d15e37e8b19c0e27c753d417b64c297922d46d69743ea64473de3e7e8c6b9
  reason: consent was revoked
  effectiveAt: '2027-01-03T15:25:09Z'
  requestedBy: ana
