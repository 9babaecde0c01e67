"""Turning the frames of each performer in a stream into the canonical body."""
