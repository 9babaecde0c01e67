"""Joint or marker positions in CSV, TSV or plain text."""
