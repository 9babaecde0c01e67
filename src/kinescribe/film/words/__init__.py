"""From tracks to sentences: whom to mention, what is true of them, and how to say it."""
