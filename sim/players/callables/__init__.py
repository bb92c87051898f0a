"""Private: a bot that is given as a Python object. It plays as it is in memory, or from its file."""
