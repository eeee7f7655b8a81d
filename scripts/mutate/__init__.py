"""Mutation testing of the core. See docs/mutation.md."""
