"""Private: which points would make the cards of 216 even?"""
