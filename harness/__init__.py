"""Real Kubernetes for the tests, the demo and the benchmarks. See docs/development.md."""
