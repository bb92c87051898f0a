"""The records that the rules of 12 Chip Trick work on. Seats are absolute here; views turn them."""

import numpy as np

from sim.engine.game import layouts

MOST_SEATS = 4
HAND_SIZE = 4
MOST_TRICKS = (HAND_SIZE - 1) * MOST_SEATS + 1
MOST_EVENTS = MOST_TRICKS * 2 * MOST_SEATS

ROW, STATE = layouts(
    row=[
        ("taking", np.bool_),
        ("leader", np.int8),  # of this trick
        ("winner", np.int8),  # of this trick so far
        ("highest", np.int8),  # the winner's chip
        ("first_leader", np.int8),  # of this round
        ("round", np.int16),  # from 1
        ("events", np.int16),
        ("hand", np.int32),  # of the seat to move
        ("table", np.int32),
        ("banked", np.int32, MOST_SEATS),
        ("known", np.int32, MOST_SEATS),
        ("house_under", np.int32),  # the line of chips that all saw go under the house's stack
        ("reds", np.int8, MOST_SEATS),
        ("blues", np.int8, MOST_SEATS),
        ("tiles", np.int8, MOST_SEATS),
        ("history", np.int8, MOST_EVENTS),  # see `event`
    ],
    hidden=[
        ("key", np.uint64),
        ("hands", np.int32, MOST_SEATS),
        ("house_top", np.int32),  # the line of dealt chips that the house has yet to play
    ],
)

EVERYONE, WINNER, NOBODY = range(3)
RED_FIRST = ("everyone", "winner", "nobody")

RULES = np.dtype(
    [
        ("players", np.int8),
        ("seats", np.int8),
        ("tiles_to_win", np.int8),
        ("limit", np.int8),
        ("lowest_bust_wins", np.bool_),
        ("red_first", np.int8),
        ("halved", np.bool_),
    ]
)
