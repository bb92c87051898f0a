"""What goes to a class bot beside its rows: which instance decides, and what it has not yet seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.engine.game import MOST_SEATS
from sim.engine.policy import BATCH

MOST_EVENTS, MOST_ROUND_ENDS = 2**17, 2**13  # in one request
ALONE = 0  # in place of an instance, for a position that is not part of a game

# Seats are absolute, and `seat` is the one that is told. The game's `events` say what `shown` holds.
ROUND_END = np.dtype(
    [
        ("round", np.int32),
        ("seat", np.int32),
        ("scores", np.int32, MOST_SEATS),
        ("shown", np.int64, 2 * MOST_SEATS),
    ]
)


class News(NamedTuple):
    instances: np.ndarray  # for each row, its instance's number from 1; negative if that must first be made
    ends: np.ndarray  # for each row, where its events end in `events`
    events: np.ndarray  # a move's code times 8 plus the seat that is told, or else ~place in `round_ends`
    round_ends: np.ndarray


NEWS = np.dtype(
    [
        ("instances", np.int32, BATCH),
        ("ends", np.int32, BATCH),
        ("events", np.int64, MOST_EVENTS),
        ("round_ends", ROUND_END, MOST_ROUND_ENDS),
    ]
)


@dataclass
class Memory:
    """The `memory` of a policy that is a class bot."""

    news: News
    # How often all its instances were lost. The moves of a request in which this rises mean nothing.
    losses: int = 0
