"""What kept a tuning from making its deck even."""

from typing import NamedTuple

import numpy as np

from sim.games.dice216.decks.cards import Deck
from sim.games.dice216.tuning.pricing import level_within
from sim.studies.deck_tuning.playing import Tuning, copies_of, points_of

_WORTH_A_LOOK = 0.02  # of unevenness
_FAR = 1.25  # times the mean yield, or its inverse


class Limits(NamedTuple):
    has_moved_level: bool  # the range of points forced the mean card up or down
    needs_more_games: bool
    # The cards that are still far from the mean yield:
    locked: list[str]
    at_end_of_range: list[str]


def mean_points(deck: Deck) -> float:
    return float(np.average(points_of(deck), weights=copies_of(deck)))


def limits_of(tuning: Tuning) -> Limits:
    deck, bounds = tuning.plan.deck, tuning.plan.bounds
    level = level_within(points_of(deck), copies_of(deck), bounds)
    may_gain = not tuning.has_gained and (tuning.gain.high or 0) > _WORTH_A_LOOK
    found = Limits(abs(level / mean_points(deck) - 1) > 0.05, may_gain, [], [])
    cards, yields = tuning.after.deck.objectives, tuning.after.yields()
    copies = [cards[at].copies for at in yields]
    mean = np.average([each["value"] for each in yields.values()], weights=copies)
    for at, each in yields.items():
        card, is_rich, is_poor = cards[at], each["value"] > mean * _FAR, each["value"] < mean / _FAR
        if bounds.is_locked[at] and (is_rich or is_poor):
            found.locked.append(card.label)
        elif (is_rich and card.points == bounds.low) or (is_poor and card.points == bounds.high):
            found.at_end_of_range.append(card.label)
    return found
