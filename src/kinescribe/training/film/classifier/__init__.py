"""Fitting the classifier of head features."""
