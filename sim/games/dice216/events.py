"""What a class bot sees of 216: each entry of `history`. The end of a round shows nothing but the scores."""

from typing import Any

from sim.engine.compilable import compilable
from sim.engine.game import Record
from sim.games.dice216.state import MOST_EVENTS
from sim.games.dice216.view import event_of

__all__ = ["after_move", "before_move", "event_of"]


@compilable
def before_move(state: Record, move: int, shown: Any) -> int:
    return min(state.events + 0, MOST_EVENTS - 1)


@compilable
def after_move(state: Record, place: int) -> int:
    return state.history[place] + 0
