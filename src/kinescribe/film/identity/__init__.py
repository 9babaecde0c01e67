"""Which tracks are one person, and which character of the cast that person is."""
