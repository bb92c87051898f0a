"""Turns rows into the numbers that a policy learns from."""

import functools
from collections.abc import Callable

import numpy as np
from numba import types

from sim.engine import bits
from sim.engine.game import Game
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import clear_bytes, record_reader
from sim.engine.position import Position


class Observer:
    """A game's `features` define the numbers. If it also has `observe`, compiled code writes the same."""

    def __init__(self, game: Game, rules: np.ndarray) -> None:
        self._game, self._rules, self._own = game, rules, game.module("features")
        self._write = observing_kernel(game) if hasattr(self._own, "observe") else None
        self.actions: int = self._own.ACTIONS
        self.length: int = (
            self._own.LENGTH if self._write else self._from_views(_first_row(game, rules))[0].size
        )

    def of(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """New arrays, with the observation and the mask of each row. They may be states, or lie apart."""
        numbers = np.empty((len(rows), self.length), np.float32)
        masks = np.empty((len(rows), self.actions), np.int8)
        if self._write:
            self._write(rows.ctypes.data, rows.strides[0], self._rules, numbers, masks)
        elif len(rows):
            numbers[:], masks[:] = self._from_views(
                rows[list(self._game.row_dtype.names or ())].astype(self._game.row_dtype)
            )
        return numbers, masks

    def _from_views(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        views = self._game.batch_views(rows, self._rules)
        return self._own.features(views), views["legal"]


def _first_row(game: Game, rules: np.ndarray) -> np.ndarray:
    return Position.dealt(game, rules, 0).row()


@functools.cache
def observing_kernel(game: Game) -> Callable[..., None]:
    observe, row_at = game.module("features").observe, record_reader(game.row_dtype)

    def write(first: int, stride: int, rules: np.ndarray, numbers: np.ndarray, masks: np.ndarray) -> None:
        for index in range(len(numbers)):
            row, own, mask = row_at(first + index * stride), numbers[index], masks[index]
            clear_bytes(own.ctypes.data, 4 * len(own))
            clear_bytes(mask.ctypes.data, len(mask))
            observe(row, rules[0], own)
            legal = row.legal
            while legal:
                mask[bits.lowest(legal)], legal = 1, legal & (legal - 1)

    array, number = machine_code.array, types.int64
    arguments = number, number, array(game.rules_dtype), array(np.float32, 2), array(np.int8, 2)
    return machine_code.kernel(write, *arguments, tag=game.stamp)
