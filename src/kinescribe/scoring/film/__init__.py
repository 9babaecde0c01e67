"""Scoring the linker and the joint model on films with scripts (Rohrbach et al. §6)."""
