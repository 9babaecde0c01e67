"""Benchmarks of names, linking and the joint model."""
