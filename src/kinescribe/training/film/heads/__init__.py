"""Training the head detector."""
