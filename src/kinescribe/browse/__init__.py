"""The library's page: a search over a grid of playing results, with tags."""
