"""Private: the standing ranking of each game and table size."""
