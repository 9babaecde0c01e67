"""From a film to a description: shots, heads, tracks, people, sentences."""
