"""Moves that are animated from key poses, as an animator would. They are right-handed; training mirrors them."""
