"""Captions of whole takes, and the sentence models that write them."""
