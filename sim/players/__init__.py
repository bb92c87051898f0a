"""Private: turns a bot's files into a policy."""
