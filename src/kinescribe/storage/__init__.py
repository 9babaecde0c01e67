"""Reading and writing files: atomic writes, what may be replaced, text, tables, and saved descriptions."""
