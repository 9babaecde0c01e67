"""Shots, heads, and the tracks that join one head over time within a shot."""
