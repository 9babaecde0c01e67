"""Reading a film: its frames, sound and subtitles, and the cache of what was found in it."""
