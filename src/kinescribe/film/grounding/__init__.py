"""Tying the people in sentences to head tracks, after Rohrbach et al."""
