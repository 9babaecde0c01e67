"""Training what the library's search is bundled with."""
