"""The audit ledger: its entries, their chain, and the questions that they answer. Nothing here calls a cluster."""
