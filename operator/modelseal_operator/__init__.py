"""The operator: status, retention, rollback, endpoints, ledger and certificates."""
