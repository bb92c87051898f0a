"""A batch bot for 216: it decides for many games at once, as a neural net would."""

import numpy as np

from sim import BatchRng, bot
from sim.games.dice216 import PASS, is_claim, reroll, slot_of, takes_help


@bot("216", batch=True)
def my_bot(views: np.ndarray, rng: BatchRng) -> np.ndarray:
    """Claims the best card that it meets, and else rerolls all dice."""
    # `views` has a row for each game, and `views.dtype.names` lists its fields.
    # A row's move must depend on that row alone. `rng.random()` gives one number a row.
    legal = views["legal"]  # a column for each move
    appeal = np.zeros(legal.shape)  # a net's output would go here
    appeal[:, PASS] = 1
    appeal[:, reroll((0, 1, 2))] = 2
    for move in np.flatnonzero(legal.any(axis=0)).tolist():
        if is_claim(move) and not takes_help(move):
            appeal[:, move] = 3 + views["display_points"][:, slot_of(move)]
    return np.where(legal, appeal, -np.inf).argmax(axis=1)
