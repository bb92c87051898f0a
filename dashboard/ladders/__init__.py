"""The parts of the Ladder page, some of which Submit shares."""
