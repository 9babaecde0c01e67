"""Benchmarks of movement in video."""
