"""A batch bot for 12 Chip Trick: it decides for many games at once, as a neural net would."""

import numpy as np

from sim import BatchRng, bot

CHIPS = np.arange(13)  # sets of chips and of moves have a column for each value; column 0 stays empty


@bot("chip-trick", batch=True)
def my_bot(views: np.ndarray, rng: BatchRng) -> np.ndarray:
    """Sheds high chips and collects low ones."""
    # `views` has a row for each game, and `views.dtype.names` lists its fields.
    # A row's move must depend on that row alone. `rng.random()` gives one number a row.
    appeal = np.where(views["taking"][:, None], -CHIPS, CHIPS)  # a net's output would go here
    return np.where(views["legal"], appeal, -np.inf).argmax(axis=1)
