"""A trained motion model: its networks, its file, and the sentences that it may write."""
