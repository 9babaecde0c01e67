"""The experiments of Radouane et al. 2023, on takes joined from the public sets."""
