"""Saying each word of a sentence as soon as it is sure."""
