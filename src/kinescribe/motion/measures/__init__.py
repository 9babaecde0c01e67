"""What geometry can settle: sides, counts, directions, turns, speeds and postures."""
