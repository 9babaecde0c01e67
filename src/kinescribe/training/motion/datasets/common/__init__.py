"""What the loaders of data sets share."""
