"""What a vision-language model sees: actions, places, and how people look."""
