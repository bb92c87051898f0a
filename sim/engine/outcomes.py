"""How a game ended."""

import numpy as np

from sim.engine.game import MOST_SEATS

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
