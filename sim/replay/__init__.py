"""Private: a game told again, the coach, and a person's game."""
