"""What the engine needs from whoever decides for a seat."""

from typing import NamedTuple, Protocol

import numpy as np

from sim.engine.faults import Fault

BATCH = 32768  # the most rows that a policy is asked at once


class Policy(Protocol):
    """Turns observation rows into moves. The three arrays hold `BATCH` items and never move.

    That of a class bot also has a `memory`; see `sim.engine.memory.news`.
    """

    rows: np.ndarray  # the game's `row_dtype`, written by the engine
    keys: np.ndarray  # uint64: the key of each row's `rng`, written by the engine
    moves: np.ndarray  # int64, written by the policy; the engine checks that each is legal

    def decide(self, count: int) -> dict[int, Fault]:
        """Answer the first `count` rows, and return the faults by row. A faulty row's move is ignored."""
        ...


class Inline(NamedTuple):
    """A trusted compiled bot, which the engine calls from inside its own loop."""

    address: int
