groups:
- name: modelseal
  rules:
  - alert: ModelsealRollbackNotReady
    expr: max(modelseal_rollbacks_not_ready) > 0
    for: 15m
    labels:
      severity: warning
    annotations:
      summary: A serving release has no ready rollback. See modelseal status.
  - alert: ModelsealExpiryNear
    expr: min(modelseal_next_expiry_timestamp_seconds > 0) - time() < 14 * 86400
    for: 15m
    labels:
      severity: warning
    annotations:
      summary: An approval or data permission ends within 14 days. See modelseal status.
  - alert: ModelsealRollbackStuck
    expr: max(modelseal_oldest_rollback_seconds) > 900
    for: 1m
    labels:
      severity: critical
    annotations:
      summary: A rollback has run for over 15 minutes. See kubectl get modelrollbacks -A.
  - alert: ModelsealWatchStale
    expr: max(modelseal_watch_age_seconds) > 60
    for: 1m
    labels:
      severity: critical
    annotations:
      summary: A webhook replica cannot confirm withdrawals, and refuses new pods. Check the API server.
  - alert: ModelsealCertificateNearExpiry
    expr: min(modelseal_certificate_expiry_timestamp_seconds > 0) - time() < 7 * 86400
    for: 15m
    labels:
      severity: warning
    annotations:
      summary: The webhook's certificate ends within 7 days. Read the operator's log.
  - alert: ModelsealLedgerFilling
    expr: max(modelseal_ledger_bytes / (modelseal_ledger_limit_bytes > 0)) > 0.7
    for: 15m
    labels:
      severity: warning
    annotations:
      summary: The ledger is over 70% full. Run modelseal audit export, then modelseal audit prune.
