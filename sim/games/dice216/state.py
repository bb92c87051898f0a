"""The records that the rules of 216 work on. Seats are absolute here; views turn them."""

import numpy as np

from sim.engine.game import MOST_SEATS, layouts
from sim.games.dice216.moves import HELP_CARDS, MOST_SLOTS

MOST_CARDS = 1000
PILE_WORDS = 32  # of 32 cards each
MOST_EVENTS = 48  # a round with the stand-in help deck has at most 42

ROW, STATE = layouts(
    row=[
        ("untouched", np.bool_),  # the dice show the turn's first roll
        ("round", np.int16),  # from 1
        ("dice", np.int16),  # packed
        ("rolls", np.int16),  # how often help cards have rolled dice in this turn
        ("filled", np.int16),  # a bit for each slot that holds a card
        ("house_takes", np.int8),  # how many more cards the house takes in this round
        ("events", np.int8),
        ("pile_size", np.int16),
        ("help_left", np.int16),  # in the help pile and the discards together
        ("display", np.int16, MOST_SLOTS),  # cards, by their number in the deck
        ("scores", np.int32, MOST_SEATS),
        ("help_counts", np.int16, MOST_SEATS),
        ("hand", np.int16, HELP_CARDS),  # of the seat to move: how many of each help card
        ("discards", np.int16, HELP_CARDS),
        ("pile", np.uint32, PILE_WORDS),  # a bit for each card
        ("history", np.int32, MOST_EVENTS),  # see `event`
    ],
    hidden=[
        ("key", np.uint64),
        ("help_draws", np.int32),
        ("cut_short", np.bool_),
        ("hands", np.int16, (MOST_SEATS, HELP_CARDS)),
        ("help_pile", np.int16, HELP_CARDS),
        ("depth", np.int32, MOST_CARDS),  # the card with the smallest lies on top of the pile
    ],
)

RULES = np.dtype(
    [
        *((name, np.int64) for name in ("players", "seats", "target", "perfect_bonus", "display")),
        *((name, np.int64) for name in ("starting_help", "max_rounds", "cards")),
        ("help_copies", np.int16, HELP_CARDS),
        ("rolls", np.int64, MOST_CARDS),  # a bit for each ascending roll that meets the card
        ("identity", np.int64, MOST_CARDS),  # keys its depth, so that other cards do not move it
        ("objective", np.int16, MOST_CARDS),  # its row in the deck, which its copies share
        ("points", np.int16, MOST_CARDS),
        ("faces", np.int16, MOST_CARDS),  # packed
        ("kind", np.int8, MOST_CARDS),
        ("total", np.int8, MOST_CARDS),
    ],
    align=True,
)
