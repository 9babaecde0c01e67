"""Correcting a description: what each edit does to it, undoing, and saving."""
