"""Benchmarks. Each module has `run(seed)`, which returns its figures with `ratio` and `ok`."""
