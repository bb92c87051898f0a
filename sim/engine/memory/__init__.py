"""Private: bots that are classes, with an instance for each game and seat."""
