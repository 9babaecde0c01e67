"""One attention for whom to mention and whether they were mentioned before (Rohrbach et al. §5.1)."""
