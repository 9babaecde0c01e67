"""Turning a take in any rig, axes and units into the canonical body."""
