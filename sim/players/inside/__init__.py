"""Private: the code that runs in the same process as a bot."""
