"""Turns rows into a column with one field of their views."""

import ctypes
from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl
import pyarrow as pa

from sim.engine.game import Game
from sim.learning.decisions.shapes import Shape, field_shapes
from sim.learning.decisions.tapes import TAPE, tapes_in, taping_kernel

_ENCODINGS = {1: "latin-1", 2: "utf-16", 4: "utf-32"}  # by the bytes of a character
_SPARE_SHARE, _SPARE_WORDS = 1.25, 192


class FieldColumn:
    def __init__(self, game: Game, rules: np.ndarray, name: str) -> None:
        shapes = field_shapes(game)
        self._write = partial(taping_kernel(game), list(shapes).index(name))
        self._rules, self._shape = rules, shapes[name]
        self._words_a_row = np.ones(tapes_in(self._shape))  # on each tape, when it was last written

    def of(self, rows: np.ndarray) -> pl.Series:
        """The rows are contiguous, and there is at least one."""
        return pl.Series(_array(self._shape, iter(self._tapes(rows)), len(rows)))

    def _tapes(self, rows: np.ndarray) -> list[np.ndarray]:
        """Each begins with a 0, which the offsets of a list need."""
        while True:
            tapes = np.zeros(len(self._words_a_row), TAPE)
            tapes["room"] = self._words_a_row * len(rows) * _SPARE_SHARE + _SPARE_WORDS
            words = [_new_words(1 + room) for room in tapes["room"].tolist()]
            for tape, own in zip(tapes, words, strict=True):
                own[0], tape["address"] = 0, own[1:].ctypes.data
            self._write(rows, self._rules, tapes)
            self._words_a_row = tapes["count"] / len(rows)
            if (tapes["count"] <= tapes["room"]).all():
                return [own[: 1 + count] for own, count in zip(words, tapes["count"], strict=True)]


def _new_words(count: int) -> np.ndarray:
    """Arrow's pool uses memory again. In polars' threads, NumPy's would be new pages each time."""
    return np.frombuffer(pa.allocate_buffer(8 * count), np.int64)


def _array(shape: Shape, tapes: Iterator[np.ndarray], length: int) -> pa.Array:
    """Takes the shape's tapes from `tapes`. Arrays are built from buffers, as `pa.array` imports pandas."""
    tape = next(tapes)
    words = tape[1:]
    match shape.kind:
        case "struct":
            members = [_array(part, tapes, length) for part in shape.parts.values()]
            return pa.StructArray.from_arrays(members, list(shape.parts))
        case "list":
            return pa.LargeListArray.from_arrays(_numbers(tape), _array(shape.parts["item"], tapes, tape[-1]))
        case "optional":
            present = _array(shape.parts["item"], tapes, int(words.sum()))
            places = pl.Series(_numbers(np.cumsum(words) - 1, valid=_bits(words)))
            return _gathered(pl.Series(present), places)
        case "text":
            return _gathered(_texts(next(tapes)[1:]), pl.Series(words))
        case "bool":
            return pa.Array.from_buffers(pa.bool_(), length, [None, _bits(words)])
        case "none":
            return pa.nulls(length)
    return _numbers(words.view(np.float64) if shape.kind == "float" else words)


def _numbers(values: np.ndarray, valid: pa.Buffer | None = None) -> pa.Array:
    return pa.Array.from_buffers(
        pa.from_numpy_dtype(values.dtype), len(values), [valid, pa.py_buffer(values)]
    )


def _gathered(values: pl.Series, places: pl.Series) -> pa.Array:
    return values.gather(places).to_arrow(compat_level=pl.CompatLevel.newest())


def _bits(words: np.ndarray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(words != 0, bitorder="little"))


def _texts(tape: np.ndarray) -> pl.Series:
    texts = [
        ctypes.string_at(address, length * width).decode(_ENCODINGS[width])
        for address, length, width in tape.reshape(-1, 3).tolist()
    ]
    return pl.Series(texts, dtype=pl.String)
