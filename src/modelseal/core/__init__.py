"""The verifier. It takes bytes and a time, and does no I/O."""
