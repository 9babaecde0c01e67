"""Recognising actions: which happens when, with what confidence, and with which measured facts."""
