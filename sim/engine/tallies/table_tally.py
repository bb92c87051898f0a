"""Counts something for the bots at a table: once under each bot's number, and once under `ALL`.

Bots at one table share a deal, so their tallies cannot be pooled afterwards.
"""

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import MOST_SEATS, Record
from sim.engine.tallies.tally import Tally, add, add_part

ALL = -1  # every bot, but not the house
PAIR = 64  # a cell's `b` holds two small numbers as `first * PAIR + second`
NO_STANDING = -(1 << 40)

TABLE = np.dtype(
    [
        *((name, np.int64) for name in ("seats", "players", "leader", "lead_changes")),
        ("lower_wins", np.int64),
        ("distinct", np.int64),  # a bit for the first seat of each bot
        ("bots", np.int64, MOST_SEATS),
        ("wins", np.int64, MOST_SEATS),  # at the game's end, in sixtieths
        ("scores", np.int64, MOST_SEATS),  # after the latest whole round
        ("gains", np.int64, MOST_SEATS),  # in that round
    ]
)

_OF_ANY_GAME = (
    *("watched", "length", "length_is", "top_score", "margin", "margin_is", "shared"),
    *(
        "lead_changes",
        "comeback",
        "standing",
        "bot_seat_win",
        "bot_seat_gap",
        "luck",
        "spread",
        "worst_won",
        "early_lead",
    ),
)
GAMES, LENGTH, LENGTH_IS, TOP_SCORE, MARGIN, MARGIN_IS, SHARED = range(7)
LEAD_CHANGES, COMEBACK, STANDING, SEAT_WIN, SEAT_GAP, LUCK, SPREAD, WORST_WON, EARLY_LEAD = range(
    7, len(_OF_ANY_GAME)
)


def measures_after(*own: str) -> tuple[tuple[str, ...], range]:
    """The names of all of a game's measures, and the numbers of its own."""
    return (*_OF_ANY_GAME, *own), range(len(_OF_ANY_GAME), len(_OF_ANY_GAME) + len(own))


@compilable
def standing_step(goal: int) -> int:
    """Standings are counted in at most ten steps to the goal."""
    return (goal + 9) // 10


@compilable
def best_rival(table: Record, seat: int) -> int:
    """Its score. 0 for a seat that plays alone."""
    best = -1
    for other in range(table.seats):
        if other != seat and (best < 0 or (table.scores[other] < best) == (table.lower_wins > 0)):
            best = table.scores[other]
    return max(best, 0)


@compilable
def lead_of(table: Record, seat: int) -> int:
    """Over its best rival. Negative for a seat that is behind."""
    gap = table.scores[seat] - best_rival(table, seat)
    return -gap if table.lower_wins else gap


@compilable
def standing_of(table: Record, seat: int, step: int) -> int:
    """The seat's score and its best rival's, in steps, as a cell's `b`. NO_STANDING if they do not fit."""
    own, rival = table.scores[seat] // step, best_rival(table, seat) // step
    return own * PAIR + rival if max(own, rival) < PAIR else NO_STANDING


# Compiled once each: callers add 0 to their numbers, which gives them all one type.
@compiled_apart
def _add(tally: Tally, measure: int, a: int, b: int, x: int, n: int) -> int:
    return add(tally, measure, a, b, x, n)


@compiled_apart
def _add_bar(tally: Tally, measure: int, a: int, b: int, whole: int) -> None:
    add_part(tally, measure, a, b, _add(tally, whole, a, 0, 0, 0))


@compilable
def for_seat(tally: Tally, table: Record, measure: int, seat: int, b: int, x: int, n: int) -> None:
    _add(tally, measure, table.bots[seat], b + 0, x + 0, n + 0)
    if seat < table.players:
        _add(tally, measure, ALL, b + 0, x + 0, n + 0)


@compilable
def for_table(tally: Tally, table: Record, measure: int, b: int, x: int, n: int) -> None:
    """For what belongs to the game rather than to one seat. Copies of a bot count once."""
    _add(tally, measure, ALL, b + 0, x + 0, n + 0)
    for seat in range(table.players):
        if bits.has(table.distinct, seat):
            _add(tally, measure, table.bots[seat], b + 0, x + 0, n + 0)


@compilable
def bar_for_seat(tally: Tally, table: Record, measure: int, seat: int, b: int, whole: int) -> None:
    """One count for a histogram whose occasions are those of the measure `whole`, at `b` = 0."""
    _add_bar(tally, measure, table.bots[seat], b + 0, whole)
    if seat < table.players:
        _add_bar(tally, measure, ALL, b + 0, whole)


@compilable
def bar_for_table(tally: Tally, table: Record, measure: int, b: int, whole: int) -> None:
    _add_bar(tally, measure, ALL, b + 0, whole)
    for seat in range(table.players):
        if bits.has(table.distinct, seat):
            _add_bar(tally, measure, table.bots[seat], b + 0, whole)
