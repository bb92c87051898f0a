"""The parts of the Submit page."""
