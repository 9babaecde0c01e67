"""Labelled clips, and the varied training takes that are made from them."""
