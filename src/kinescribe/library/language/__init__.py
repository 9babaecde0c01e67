"""Understanding a query's words."""
