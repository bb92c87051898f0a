"""Private: steps batches of games, with keyed chance."""
