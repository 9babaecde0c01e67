"""Accuracy benchmarks. Run them with `make bench`."""
