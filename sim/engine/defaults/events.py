"""What a class bot sees of any game, for what its own module `events` leaves out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sim.engine.compilable import compilable
from sim.engine.game import Record
from sim.engine.seats import seen_from


class Event(NamedTuple):
    seat: int  # as in per-seat fields: 0 is the bot itself
    move: int


class RoundEnd(NamedTuple):
    round: int
    scores: tuple[int, ...]  # per seat


@compilable
def before_move(state: Record, move: int, shown: Any) -> int:
    """Gives a note for `after_move`. It may write to `shown` what all would see, should the round end."""
    return state.seat + 8 * move


@compilable
def after_move(state: Record, note: int) -> int:
    """Gives the move's code, which must not be negative."""
    return note


def event_of(code: int, seat: int, seats: int) -> Any:
    """As `seat` sees it."""
    return Event(seen_from(seat, code % 8, seats), code // 8)


def round_end_of(round: int, scores: tuple[int, ...], shown: Sequence[int], seat: int) -> Any:
    """`scores` start with the `seat` that is told."""
    return RoundEnd(round, scores)
