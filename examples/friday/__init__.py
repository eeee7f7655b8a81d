"""Two candidates with the same weights, as manifests that need no cluster."""
