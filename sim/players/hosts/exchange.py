"""The memory that the engine shares with one host: questions one way, answers the other."""

import mmap
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sim.engine.draws import PREPARED
from sim.engine.memory.news import NEWS, News
from sim.engine.policy import BATCH
from sim.players.confine.sealed_memory import sealed_memory

_WORDS = 8 * BATCH
_DRAW_BYTES = PREPARED * _WORDS  # of one table
_ANSWER_BYTES = _WORDS + 8


class Arrays(NamedTuple):
    rows: np.ndarray
    words: np.ndarray  # for each of a decision's first draws, and each row; the first draw is the row's key
    floats: np.ndarray  # the same draws, as `rng.random()` gives them
    moves: np.ndarray
    progress: np.ndarray  # one item: the row being decided, counted from the request's first
    news: News  # for a class bot; any other leaves these pages untouched, so they cost nothing

    @property
    def keys(self) -> np.ndarray:
        return self.words[0]


def private_arrays(row_dtype: np.dtype) -> Arrays:
    return _lay_out(bytearray(_question_bytes(row_dtype)), bytearray(_ANSWER_BYTES), row_dtype)


def attach(questions: int, answers: int, row_dtype: np.dtype) -> Arrays:
    """The host's side of the two open files. It cannot write the questions."""
    read_only = mmap.mmap(questions, _question_bytes(row_dtype), access=mmap.ACCESS_READ)
    arrays = _lay_out(read_only, mmap.mmap(answers, _ANSWER_BYTES), row_dtype)
    os.close(questions)
    os.close(answers)
    return arrays


class Exchange:
    """The engine's side. It outlives the host's process, so a new one carries on with the same rows."""

    def __init__(self, row_dtype: np.dtype, folder: Path | None) -> None:
        """Use sealed memory, or without it, files in `folder`."""
        self.handles: list[int] = []
        self.paths: list[str] = []
        questions = self._share(_question_bytes(row_dtype), folder, read_only=True)
        answers = self._share(_ANSWER_BYTES, folder, read_only=False)
        self.arrays = _lay_out(questions, answers, row_dtype)

    def _share(self, size: int, folder: Path | None, read_only: bool) -> mmap.mmap:
        if folder is None:
            handle, memory = sealed_memory(size, read_only)
            self.handles.append(handle)
            return memory
        handle, path = tempfile.mkstemp(dir=folder)
        self.handles.append(handle)
        self.paths.append(path)
        os.ftruncate(handle, size)
        return mmap.mmap(handle, size)

    def close(self) -> None:
        """The memory itself goes with the last array that refers to it."""
        while self.handles:
            os.close(self.handles.pop())
        while self.paths:
            with suppress(OSError):  # Windows keeps a mapped file; it goes with the pool's folder
                Path(self.paths.pop()).unlink()


def _question_bytes(row_dtype: np.dtype) -> int:
    return 2 * _DRAW_BYTES + BATCH * row_dtype.itemsize + NEWS.itemsize


def _lay_out(questions: mmap.mmap | bytearray, answers: mmap.mmap | bytearray, row_dtype: np.dtype) -> Arrays:
    news = np.frombuffer(questions, NEWS, 1, _question_bytes(row_dtype) - NEWS.itemsize)
    return Arrays(
        rows=np.frombuffer(questions, row_dtype, BATCH, 2 * _DRAW_BYTES),
        words=np.frombuffer(questions, np.uint64, PREPARED * BATCH).reshape(PREPARED, BATCH),
        floats=np.frombuffer(questions, np.float64, PREPARED * BATCH, _DRAW_BYTES).reshape(PREPARED, BATCH),
        moves=np.frombuffer(answers, np.int64, BATCH),
        progress=np.frombuffer(answers, np.int64, 1, _WORDS),
        news=News(*(news[name][0] for name in News._fields)),
    )
