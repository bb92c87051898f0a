"""The `rng` that a bot is handed. Its first draw is its key, so most decisions mix nothing."""

import operator
from collections.abc import MutableSequence, Sequence
from typing import Any, Self, TypeVar

import numpy as np

from sim.engine.chance import word, words

Item = TypeVar("Item")
FLOAT_STEP = 2.0**-53


class Rng:
    """Random numbers for one decision. Drawing them changes no deal and no other decision."""

    __slots__ = ("_drawn", "_key")

    def __init__(self, seed: int = 0) -> None:
        self._key = word(operator.index(seed), 0)
        self._drawn = 0

    @classmethod
    def _keyed(cls, key: int) -> Self:
        """From one of the engine's keys, which are mixed already."""
        rng = cls()
        rng._key = key
        return rng

    def _next(self) -> int:
        drawn = self._drawn
        self._drawn = drawn + 1
        return word(self._key, drawn) if drawn else self._key

    def random(self) -> float:
        """A float from 0 up to, but not including, 1."""
        return (self._next() >> 11) * FLOAT_STEP

    def randrange(self, n: int) -> int:
        """An integer from 0 to `n - 1`."""
        if n < 1:
            raise ValueError("randrange() needs a number above 0")
        return (self._next() * n.__index__()) >> 64

    def choice(self, seq: Sequence[Item]) -> Item:
        """One item of a sequence that is not empty."""
        if self._drawn:
            return seq[(self._next() * len(seq)) >> 64]
        self._drawn = 1  # the usual case, without the cost of a call
        return seq[(self._key * len(seq)) >> 64]

    def shuffle(self, seq: MutableSequence[Any]) -> None:
        """Shuffle a list or a one-dimensional array in place."""
        for last in range(len(seq) - 1, 0, -1):
            other = self.randrange(last + 1)
            seq[last], seq[other] = seq[other], seq[last]


class BatchRng:
    """The `rng` of a batch bot: each call gives one number a row, the one that `Rng` would give it."""

    def __init__(self, seeds: Sequence[int] | np.ndarray) -> None:
        self._keys = words(np.asarray(seeds).astype(np.uint64), 0)
        self._drawn = 0

    @classmethod
    def _keyed(cls, keys: np.ndarray) -> Self:
        rng = cls(())
        rng._keys = keys.astype(np.uint64)
        return rng

    def _next(self) -> np.ndarray:
        drawn = self._drawn
        self._drawn = drawn + 1
        return words(self._keys, drawn) if drawn else self._keys

    def random(self) -> np.ndarray:
        """A float for each row, from 0 up to, but not including, 1."""
        return (self._next() >> np.uint64(11)) * FLOAT_STEP

    def randrange(self, n: int | np.ndarray) -> np.ndarray:
        """An integer for each row, from 0 to `n - 1`; `n` is one number or one a row, below 2**32."""
        limit = np.asarray(n)
        if np.any(limit < 1) or np.any(limit >= 1 << 32):
            raise ValueError("randrange() needs numbers from 1 to 2**32 - 1")
        bits, half, limit = self._next(), np.uint64(32), limit.astype(np.uint64)
        carry = ((bits & np.uint64(0xFFFFFFFF)) * limit) >> half
        return (((bits >> half) * limit + carry) >> half).astype(np.int64)

    def choice(self, mask: np.ndarray) -> np.ndarray:
        """For each row of a table of booleans, such as `views["legal"]`, the index of one true entry."""
        ranks = np.cumsum(mask, axis=1)
        return np.argmax(ranks > self.randrange(ranks[:, -1])[:, None], axis=1)
