"""Private: integer counts of what happens in games, with the deal as the sample."""
