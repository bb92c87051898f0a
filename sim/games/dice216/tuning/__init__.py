"""Card points that even out a deck of 216."""
