"""Metrics that compare a description with a reference."""
