"""Linking a script's names and pronouns to head tracks (Rohrbach et al. §5.2)."""
