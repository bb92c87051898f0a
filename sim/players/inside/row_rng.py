"""The `rng` of a plain bot that answers many rows: `Rng` draw for draw, at a fraction of its cost."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.engine.chance import below, word, words
from sim.engine.draws import PREPARED
from sim.engine.rng import FLOAT_STEP, Item, Rng

_ONE_BY_ONE = 24  # draws of a decision, after which a call of NumPy repays its cost
_BLOCK = 256
_LONGEST = 64


def _pick(length: int, top_byte: int) -> int | None:
    """What `choice` picks with any word that begins with this byte, or None if the rest of it matters."""
    first, last = below(top_byte << 56, length), below(((top_byte + 1) << 56) - 1, length)
    return first if first == last else None


# Looking a pick up spares Python two operations on long integers, which cost more than the rest of `choice`.
_PICKS = tuple(tuple(_pick(length, top_byte) for top_byte in range(256)) for length in range(_LONGEST))


class RowRng(Rng):
    """Reads its first draws from the engine's tables. The caller sets `_row`, and `_drawn` to 0."""

    __slots__ = ("_block", "_block_of", "_floats", "_row", "_top_bytes", "_words")
    _row: int
    _words: list[Any]
    _floats: list[Any]
    _top_bytes: list[Any]
    _block: list[int]
    _block_of: tuple[int, int] | None

    @property
    def _key(self) -> int:  # type: ignore[override]
        return self._words[0][self._row]

    def random(self) -> float:
        drawn = self._drawn
        if drawn < PREPARED:
            self._drawn = drawn + 1
            return self._floats[drawn][self._row]
        return (self._next() >> 11) * FLOAT_STEP

    def choice(self, seq: Sequence[Item]) -> Item:
        drawn, length = self._drawn, len(seq)
        if drawn < PREPARED and length < _LONGEST:
            pick = _PICKS[length][self._top_bytes[drawn][self._row]]
            if pick is not None:
                self._drawn = drawn + 1
                return seq[pick]
        return seq[(self._next() * length) >> 64]

    def _next(self) -> int:
        drawn = self._drawn
        self._drawn = drawn + 1
        if drawn < PREPARED:
            return self._words[drawn][self._row]
        key = self._words[0][self._row]
        if drawn < _ONE_BY_ONE:
            return word(key, drawn)
        first = drawn - drawn % _BLOCK
        if self._block_of != (key, first):
            self._block_of = (key, first)
            self._block = words(np.uint64(key), np.arange(first, first + _BLOCK, dtype=np.uint64)).tolist()
        return self._block[drawn - first]

    def __new__(cls, *seed: int) -> Any:
        """A bot may write `type(rng)(seed)`."""
        return Rng(*seed)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is an ordinary `Rng`, which goes on with the same draws."""
        return Rng, (), (None, {"_key": self._key, "_drawn": self._drawn})


def rng_reading(word_table: np.ndarray, float_table: np.ndarray) -> RowRng:
    rng = object.__new__(RowRng)
    rng._words, rng._floats = ([draw.data for draw in table] for table in (word_table, float_table))
    top = 7 if sys.byteorder == "little" else 0
    rng._top_bytes = [draw.view(np.uint8)[top::8].data for draw in word_table]
    rng._row, rng._drawn, rng._block_of = 0, 0, None
    return rng
