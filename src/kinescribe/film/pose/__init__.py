"""Finding each person's body in the picture, and following it through a shot."""
