"""The user's own takes, with sentences from a table or from corrected descriptions."""
