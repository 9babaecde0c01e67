"""Wording by a large model, on a server that the user names."""
