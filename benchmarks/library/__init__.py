"""The library benchmarks."""
