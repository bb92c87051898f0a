"""The parts of the Launch page, some of which the Deck page uses too."""
