"""Private: where a bot and the coach disagree, and a bot for which the coach makes some decisions."""
