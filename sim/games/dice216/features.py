"""The batch views of 216 as rows of numbers, for learning. docs/python.md lists them."""

import numpy as np

from sim.engine.batch import bit_table, one_hot, padded, side_by_side
from sim.engine.game import MOST_SEATS
from sim.games.dice216.dice import ROLLS
from sim.games.dice216.moves import MOST_SLOTS, MOVES

ACTIONS = MOVES


def _squashed(values: np.ndarray, half: np.ndarray | int) -> np.ndarray:
    """From 0 towards 1, for a number without a useful bound: `half` becomes one half."""
    return values / (values + 1.0 * half)


def features(views: np.ndarray) -> np.ndarray:
    rules = views["rules"]
    return side_by_side(
        views["can_reroll"],
        one_hot(views["dice"], range(1, 7)),
        padded(views["display_number"] >= 0, MOST_SLOTS),
        padded(views["display_met"], MOST_SLOTS),
        _squashed(padded(views["display_points"], MOST_SLOTS), 10),
        padded(bit_table(views["display_rolls"], len(ROLLS)), MOST_SLOTS),
        *(_squashed(views[name], 1) for name in ("help_cards", "help_discards")),
        _squashed(padded(views["scores"], MOST_SEATS), rules["target"][:, None]),
        _squashed(padded(views["help_counts"], MOST_SEATS), 1),
        _squashed(views["pile"].sum(axis=1), 10),
        views["round"] / rules["max_rounds"],
        one_hot(views["seat"], range(MOST_SEATS)),
        one_hot(rules["players"], range(1, MOST_SEATS + 1)),
        _squashed(rules["target"], 100),
        _squashed(rules["perfect_bonus"], 10),
    )
