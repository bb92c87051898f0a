"""The batch views of 12 Chip Trick as rows of numbers, for learning. docs/learning.md lists them.

`features` needs only NumPy, so a batch bot can use it. `observe` is many times as fast, for the environments.
"""

from itertools import accumulate
from typing import Any

import numpy as np

from sim.engine import bits
from sim.engine.batch import one_hot, padded, side_by_side
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import Record
from sim.engine.seats import clockwise, seen_from
from sim.games.chip_trick import chips
from sim.games.chip_trick.state import HAND_SIZE, MOST_SEATS, RED_FIRST
from sim.games.chip_trick.view import unseen_chips

ACTIONS = 13
_SEATS = range(MOST_SEATS)
_MOST_POINTS = 48  # above any total
_VALUES = 12

# Where each part begins.
_HAND, _TABLE, _UNSEEN, _BANKED, _KNOWN, _REDS = accumulate([1, *[_VALUES] * 3, *[MOST_SEATS * _VALUES] * 2])
_BLUES, _TILES, _LEADER, _WINNER, _FIRST_LEADER, _HOUSE, _UNDER = (
    _REDS + MOST_SEATS * n for n in range(1, 8)
)
_TOTAL, _PLAYERS, _GOAL, _LIMIT, _ALL_BUST, _RED_FIRST, LENGTH = accumulate(
    [_UNDER + HAND_SIZE, 1, 3, 1, 1, 1, 3]
)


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


@compiled_apart
def observe(row: Record, rules: Record, out: Any) -> None:
    """The same numbers from a row, written over zeros."""
    seat, seats = row.seat + 0, row.seats + 0
    out[0] = row.taking
    _add_chips(out, _HAND, row.hand)
    _add_chips(out, _TABLE, row.table)
    _add_chips(out, _UNSEEN, unseen_chips(row.hand, row.table, row.banked, row.known, seat, seats))
    for place in range(seats):
        other = bits.natural(clockwise(seat, place, seats))
        _add_chips(out, _BANKED + _VALUES * place, row.banked[other])
        _add_chips(out, _KNOWN + _VALUES * place, row.known[other])
        out[_REDS + place], out[_BLUES + place] = row.reds[other] / HAND_SIZE, row.blues[other] / HAND_SIZE
        out[_TILES + place] = min(1.0, row.tiles[other] / rules.tiles_to_win)
    out[_LEADER + seen_from(seat, row.leader + 0, seats)] = 1
    out[_WINNER + (seen_from(seat, row.winner + 0, seats) if row.table else 0)] = 1
    out[_FIRST_LEADER + seen_from(seat, row.first_leader + 0, seats)] = 1
    if seats > row.players:
        out[_HOUSE + row.players - seat] = 1
        for place in range(HAND_SIZE):
            out[_UNDER + place] = chips.in_line(row.house_under, place) / _VALUES
    out[_TOTAL] = (chips.total(row.hand) + chips.total(row.banked[seat])) / _MOST_POINTS
    out[_PLAYERS + row.players - 2] = 1
    out[_GOAL], out[_LIMIT] = 1 / rules.tiles_to_win, min(1.0, rules.limit / _MOST_POINTS)
    out[_ALL_BUST], out[_RED_FIRST + rules.red_first] = rules.lowest_bust_wins, 1


@compilable
def _add_chips(out: Any, first: int, held: int) -> None:
    while held:
        out[bits.natural(first + chips.any_chip(held, 0) - 1)] += 0.5
        held &= held - 1
