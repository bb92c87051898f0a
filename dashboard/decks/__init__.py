"""The parts of the Deck page, where a designer edits the objectives of 216."""
