"""Private: which of two bots is better?"""
