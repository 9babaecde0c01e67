"""Perceiving what bodies do, by giving their poses to the motion recogniser."""
