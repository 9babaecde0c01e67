"""Searching the index, by words or by an example."""
