"""Motion capture in, timed sentences out."""
