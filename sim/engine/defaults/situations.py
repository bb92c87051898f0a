"""The kinds of decision in any game, for what its own module `situations` leaves out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.engine.game import Record

KINDS: tuple[str, ...] = ("choosing moves",)
JOINT_KINDS: dict[str, tuple[int, ...]] = {}  # those that may pay only if the coach takes over all of them
CIRCUMSTANCES: tuple[tuple[str, str], ...] = ()  # each with its opposite
# Facts of a view that may tell when a habit is wrong: each in words, with its opposite, and its test.
CLUES: dict[tuple[str, str], Callable[[Any], bool]] = {}


def kinds(rows: np.ndarray, moves: np.ndarray, better: np.ndarray) -> np.ndarray:
    """For each row, a place in `KINDS`. It may depend on the bot's move and on the coach's."""
    return np.zeros(len(rows), int)


def circumstances(rows: np.ndarray, rules: Record) -> list[np.ndarray]:
    """For each of `CIRCUMSTANCES`, the rows in which its first half holds."""
    return []


def contrasts(view: Any, move: int, better: int) -> list[str]:
    """Sentences that each say how the move differs from the better one, the most telling first."""
    return [f"You make move {move} where move {better} is better."]
