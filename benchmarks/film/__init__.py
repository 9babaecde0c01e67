"""Benchmarks of the film side."""
