"""The parts of the Contest page."""
