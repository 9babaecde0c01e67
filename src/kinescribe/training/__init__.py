"""Rebuilding the bundled models. Needs the `train` extra."""
