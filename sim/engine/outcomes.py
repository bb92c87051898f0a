"""How a game ended."""

from typing import Any, NamedTuple

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compilable
from sim.engine.game import MOST_SEATS, Record

OUTCOME = np.dtype(
    [
        ("score", np.int32, MOST_SEATS),
        ("fault_at", np.int32, MOST_SEATS),  # which of the seat's decisions was the fault, from 0
        ("moves", np.int32),
        ("rounds", np.int32),
        ("fault", np.uint8, MOST_SEATS),  # a `FaultKind`, or 0
        ("winners", np.uint8),  # a bit for each seat
        ("ending", np.uint8),  # a bit for each of the game's `endings`
    ],
    align=True,
)

WHOLE_WIN = 60  # wins are counted in sixtieths, which any number of seats up to six can share


@compilable
def win_of(outcome: Record, seat: int) -> int:
    return WHOLE_WIN // max(1, bits.count(outcome.winners)) * bits.has(outcome.winners + 0, seat)


def win_shares(winners: np.ndarray, seats: np.ndarray | int) -> np.ndarray:
    """From 0 to 1, for those seats in games with these `winners`."""
    return (winners >> seats & 1) / np.maximum(1, np.bitwise_count(winners))


@compilable
def best_seats(scores: Any, among: int, lower_wins: bool) -> int:
    """Both sets have a bit for each seat."""
    best, seats = 0, 0
    while among:
        seat, among = bits.lowest(among), among & among - 1
        merit = -scores[seat] if lower_wins else scores[seat] + 0
        if not seats or merit >= best:
            seats, best = (seats if merit == best else 0) | 1 << seat, merit
    return seats


class Games(NamedTuple):
    """Whole deals that have been played, in order."""

    numbers: np.ndarray  # each game's index in its run
    deals: np.ndarray
    bots: np.ndarray  # for each game and seat; the house follows the run's last bot
    outcomes: np.ndarray  # of `OUTCOME`
