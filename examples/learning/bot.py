"""A trained network as a batch bot. It needs only NumPy. Training copies this file next to the weights."""

from pathlib import Path

import numpy as np

from sim import BatchRng, bot
from sim.pettingzoo import observations

with np.load(Path(__file__).with_name("weights.npz")) as stored:
    # With 64 bits, a row's scores hardly depend on the size of the batch, and so its move does not.
    ARRAYS = [stored[name].astype(np.float64) for name in stored.files]
LAYERS = list(zip(ARRAYS[::2], ARRAYS[1::2], strict=True))


@bot("chip-trick", batch=True)
def learner(views: np.ndarray, rng: BatchRng) -> np.ndarray:
    """Makes the legal move that a small neural network scores highest."""
    signals = observations("chip-trick", views)
    for weights, biases in LAYERS:
        scores = signals @ weights.T + biases
        signals = np.maximum(scores, 0)
    return np.where(views["legal"], scores, -np.inf).argmax(axis=1)
