"""The policy that train.py learns, as a batch bot. train.py copies this file next to the weights."""

from pathlib import Path

import numpy as np

from sim import BatchRng, bot
from sim.pettingzoo import observations

WEIGHTS = np.load(Path(__file__).with_name("weights.npy"))


@bot("chip-trick", batch=True)
def learner(views: np.ndarray, rng: BatchRng) -> np.ndarray:
    """A linear policy, trained by self-play."""
    # Rounded, since a product's last bits depend on the size of the batch.
    logits = (observations("chip-trick", views) @ WEIGHTS).round(6)
    return np.where(views["legal"], logits, -np.inf).argmax(axis=1)
