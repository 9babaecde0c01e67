"""The loopback server behind the review page."""
