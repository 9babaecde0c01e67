"""Joints, takes and the arithmetic on them, which the rest of `motion` builds on."""
