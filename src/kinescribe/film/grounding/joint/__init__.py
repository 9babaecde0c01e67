"""The joint model, which writes a sentence and grounds its people with one attention (Rohrbach et al. §5.1)."""
