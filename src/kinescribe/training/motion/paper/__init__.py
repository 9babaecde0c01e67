"""The models of Radouane et al. 2023, which learn to write and to time sentences from sentences alone."""
