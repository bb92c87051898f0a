"""Private: which values of its parameters make a bot strongest?"""
