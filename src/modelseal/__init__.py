"""Admit only verified model releases to Kubernetes, and roll them back whole."""
