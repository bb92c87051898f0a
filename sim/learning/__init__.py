"""Private: what the learning environments and the table of decisions are made of."""
