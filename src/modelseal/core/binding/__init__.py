"""Whether a pod is the bundle that it names."""
