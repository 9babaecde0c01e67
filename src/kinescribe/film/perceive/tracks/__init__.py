"""What is measured from head tracks: who is there, moves or turns."""
