"""Training, teaching and rebuilding models. Needs the `train` extra."""
