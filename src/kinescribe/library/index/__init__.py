"""Describing a folder into the index."""
