"""Private: is a seat, a hand or a card fair?"""
