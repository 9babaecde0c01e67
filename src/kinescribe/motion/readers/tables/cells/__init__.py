"""A table's header and cells: which hold coordinates, times and labels."""
