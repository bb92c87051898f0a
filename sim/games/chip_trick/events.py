"""What a class bot sees of 12 Chip Trick: each entry of `history`, and all chips when a round is scored."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sim.engine.compilable import compilable
from sim.engine.game import Record
from sim.games.chip_trick import chips
from sim.games.chip_trick.state import MOST_SEATS
from sim.games.chip_trick.view import event_of

__all__ = ["RoundEnd", "after_move", "before_move", "event_of", "round_end_of"]


class RoundEnd(NamedTuple):
    """All but `round` are per seat."""

    round: int
    hands: tuple[Sequence[int], ...]
    banked: tuple[Sequence[int], ...]
    tiles: tuple[int, ...]  # with those that this round earned


@compilable
def before_move(state: Record, chip: int, shown: Any) -> int:
    """A round ends with a take into a hand, and the next is dealt at once."""
    for seat in range(state.seats):
        hand = state.hands[seat] + 0
        shown[seat] = chips.with_chip(hand, chip) if seat == state.seat else hand
        shown[MOST_SEATS + seat] = state.banked[seat]
    return state.events + 0


@compilable
def after_move(state: Record, place: int) -> int:
    return state.history[place] + 0


def round_end_of(round: int, scores: tuple[int, ...], shown: Sequence[int], seat: int) -> RoundEnd:
    order = [*range(seat, len(scores)), *range(seat)]
    hands = tuple([chips.ascending(shown[each]) for each in order])
    return RoundEnd(
        round, hands, tuple([chips.ascending(shown[MOST_SEATS + each]) for each in order]), scores
    )
