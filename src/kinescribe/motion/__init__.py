"""Describing motion capture: reading it, recognising its actions, and writing timed sentences."""
