"""Speaking sentences between the lines of dialogue: when each is said, the voice, and the mix."""
