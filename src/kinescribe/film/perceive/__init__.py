"""Perceivers: each looks at a film in its own way, and yields typed events."""
