"""What a film's draft says: its actions, places and sentences."""
