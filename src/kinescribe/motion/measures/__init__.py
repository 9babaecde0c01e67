"""Measurements made by geometry: sides, counts, directions, turns, speeds and postures."""
