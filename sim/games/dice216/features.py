"""The batch views of 216 as rows of numbers, for learning. docs/learning.md lists them.

`features` needs only NumPy, so a batch bot can use it. `observe` is many times as fast, for the environments.
"""

from itertools import accumulate
from typing import Any

import numpy as np

from sim.engine import bits
from sim.engine.batch import bit_table, one_hot, padded, side_by_side
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import MOST_SEATS, Record
from sim.engine.seats import clockwise
from sim.games.dice216.dice import ROLLS, roll_number, unpacked
from sim.games.dice216.moves import HELP_CARDS, MOST_SLOTS, MOVES

ACTIONS = MOVES
_ROLL_COUNT = len(ROLLS)

# Where each part begins.
_DICE, _FILLED, _MET, _POINTS, _ROLLS, _HELP = accumulate(
    [1, 3 * 6, *[MOST_SLOTS] * 3, MOST_SLOTS * _ROLL_COUNT]
)
_DISCARDS, _SCORES, _HELP_COUNTS, _PILE = accumulate([_HELP + HELP_CARDS, HELP_CARDS, MOST_SEATS, MOST_SEATS])
_ROUND, _SEAT, _PLAYERS, _TARGET, _BONUS, LENGTH = accumulate([_PILE + 1, 1, MOST_SEATS, MOST_SEATS, 1, 1])


@compilable
def _squashed(values: Any, half: Any) -> Any:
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


@compiled_apart
def observe(row: Record, rules: Record, out: Any) -> None:
    """The same numbers from a row, written over zeros."""
    seat, seats = row.seat + 0, row.seats + 0
    out[0] = row.untouched
    dice = unpacked(row.dice + 0)
    for place in range(len(dice)):
        out[_DICE + 6 * place + dice[place] - 1] += dice[place] > 0
    for slot in range(rules.display):
        if bits.has(row.filled, slot):
            card = bits.natural(row.display[slot])
            out[_FILLED + slot], out[_POINTS + slot] = 1, _squashed(rules.points[card], 10)
            out[_MET + slot] = dice[0] > 0 and bits.has(rules.rolls[card], roll_number(dice))
            for roll in range(_ROLL_COUNT):
                out[np.uint64(_ROLLS + _ROLL_COUNT * slot + roll)] = rules.rolls[card] >> roll & 1
    for card in range(HELP_CARDS):
        out[_HELP + card], out[_DISCARDS + card] = (
            _squashed(row.hand[card], 1),
            _squashed(row.discards[card], 1),
        )
    for place in range(seats):
        other = bits.natural(clockwise(seat, place, seats))
        out[_SCORES + place] = _squashed(row.scores[other], rules.target)
        out[_HELP_COUNTS + place] = _squashed(row.help_counts[other], 1)
    out[_PILE], out[_ROUND] = _squashed(row.pile_size, 10), row.round / rules.max_rounds
    out[_SEAT + seat], out[_PLAYERS + row.players - 1] = 1, 1
    out[_TARGET], out[_BONUS] = _squashed(rules.target, 100), _squashed(rules.perfect_bonus, 10)
