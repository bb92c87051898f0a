"""The decks of 216, and their files."""
