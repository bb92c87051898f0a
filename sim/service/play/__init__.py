"""Private: games between a person and bots."""
