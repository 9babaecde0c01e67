"""`live` against `describe`: delay, segments, wrong words, and the cost of an hour."""
