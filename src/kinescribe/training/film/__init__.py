"""Training the film models."""
