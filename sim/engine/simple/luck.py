"""A simple game's chance. Each round has luck of its own, so no move changes that of a later round."""

from typing import Any

from sim.engine.chance import below, word
from sim.engine.compilable import compilable
from sim.engine.game import Record


@compilable
def pick(state: Record, count: int) -> int:
    """One of the numbers from 0 to `count - 1`, each as likely as the others."""
    if state.drawn_in != state.round:
        state.drawn_in, state.draws = state.round, 0
    state.draws += 1
    return below(word(word(state.key, state.round), state.draws), count)


@compilable
def shuffle(state: Record, items: Any) -> None:
    """Puts one of the state's lists into a random order."""
    for last in range(len(items) - 1, 0, -1):
        other = pick(state, last + 1)
        items[last], items[other] = items[other], items[last]
