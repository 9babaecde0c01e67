"""Who a script of descriptions mentions (Rohrbach et al. §3)."""
