"""Searches a game's rule options for some that reach a designer's goals."""
