"""Private: what does a rule change?"""
