"""Turning recognised actions into timed English."""
