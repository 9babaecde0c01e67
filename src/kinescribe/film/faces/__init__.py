"""Faces as evidence of who is who: finding one in a head, embedding it, and calibrating the result."""
