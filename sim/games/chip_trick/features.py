"""The batch views of 12 Chip Trick as rows of numbers, for learning. docs/python.md lists them."""

import numpy as np

from sim.engine.batch import one_hot, padded, side_by_side
from sim.games.chip_trick.state import HAND_SIZE, MOST_SEATS, RED_FIRST

ACTIONS = 13
_SEATS = range(MOST_SEATS)
_MOST_POINTS = 48  # above any total


def features(views: np.ndarray) -> np.ndarray:
    rules, values = views["rules"], np.arange(ACTIONS)
    total = (views["hand"] + views["banked"][:, 0]) @ values
    return side_by_side(
        views["taking"],
        *(views[name][:, 1:] / 2 for name in ("hand", "table", "unseen")),
        *(padded(views[name][..., 1:], MOST_SEATS) / 2 for name in ("banked", "known")),
        *(padded(views[name], MOST_SEATS) / HAND_SIZE for name in ("reds", "blues")),
        padded(views["tiles"], MOST_SEATS) / rules["tiles_to_win"][:, None],
        *(one_hot(views[name], _SEATS) for name in ("leader", "winner", "first_leader", "house")),
        views["house_under"] / 12,
        total / _MOST_POINTS,
        one_hot(rules["players"], range(2, MOST_SEATS + 1)),
        1 / rules["tiles_to_win"],
        rules["limit"] / _MOST_POINTS,
        rules["all_bust"] == "lowest",
        *(rules["red_first"] == choice for choice in RED_FIRST),
    )
