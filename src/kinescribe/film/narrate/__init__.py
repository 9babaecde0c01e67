"""Choosing among the perceivers' events, and writing them as English."""
