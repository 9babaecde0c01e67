"""Learning who is who from a script (Rohrbach et al. §4.1.3, §4.2 and §5.2)."""
