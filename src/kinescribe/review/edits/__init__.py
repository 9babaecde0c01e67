"""What each correction does to a description, with undo and saving."""
