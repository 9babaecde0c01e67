"""Formats that hold a skeleton and its motion."""
