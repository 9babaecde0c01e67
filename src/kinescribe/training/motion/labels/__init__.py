"""The public motion sets, their splits, and the label of each frame."""
