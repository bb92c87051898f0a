"""A sum of feature rows, then dense layers: its forward pass, its gradient and its optimiser."""

import itertools
from collections.abc import Sequence
from typing import Self

import numpy as np
from numba import types

from sim.engine import bits
from sim.engine.jit import machine_code
from training.sights import SIGHT

BATCH = 1024  # the most positions in one pass; buffers of this size are reused, and stay in the cache
DENSE_RATE = 0.5  # a dense layer's step, against the first layer's
_MATRIX, _VECTOR, _PICKS = (
    machine_code.array(np.float32, 2),
    machine_code.array(np.float32),
    machine_code.array(np.int64),
)


def _sum_rows(
    table: np.ndarray, sights: np.ndarray, picks: np.ndarray, peeks: bool, sums: np.ndarray
) -> None:
    for index in range(len(picks)):
        sight, out = sights[picks[index]], sums[index]
        count, features = sight.count if peeks else sight.public, sight.features
        for column in range(len(out)):
            out[column] = 0
        for at in range(0, count - 3, 4):  # four rows at a time spare loads and stores
            a, b = table[features[at]], table[features[at + 1]]
            c, d = table[features[at + 2]], table[features[at + 3]]
            for column in range(len(out)):
                out[column] += (a[column] + b[column]) + (c[column] + d[column])
        for at in range(count & ~3, count):
            a = table[features[at]]
            for column in range(len(out)):
                out[column] += a[column]
        for column in range(len(out)):
            out[column] = max(out[column], np.float32(0))


def _spread_rows(
    table: np.ndarray, sights: np.ndarray, picks: np.ndarray, peeks: bool, slopes: np.ndarray
) -> None:
    for index in range(len(picks)):
        sight, slope = sights[picks[index]], slopes[index]
        for at in range(sight.count if peeks else sight.public):
            row = table[bits.natural(sight.features[at])]
            for column in range(len(row)):
                row[column] += slope[column]


def _add_bias(values: np.ndarray, bias: np.ndarray, floor: np.float32) -> None:
    for index in range(len(values)):
        row = values[index]
        for column in range(len(row)):
            row[column] = max(row[column] + bias[column], floor)


def _gate(slopes: np.ndarray, values: np.ndarray) -> None:
    for index in range(len(slopes)):
        slopes[index] = slopes[index] if values[index] > 0 else np.float32(0)


def _adam(
    weights: np.ndarray, slope: np.ndarray, mean: np.ndarray, square: np.ndarray, rate: np.float32
) -> None:
    for index in range(len(weights)):
        step = slope[index] + np.float32(1e-12)  # keeps unused rows clear of slow, subnormal numbers
        mean[index] += np.float32(0.1) * (step - mean[index])
        square[index] += np.float32(0.002) * (step * step - square[index])
        weights[index] -= rate * mean[index] / np.sqrt(square[index] + np.float32(1e-8))
        slope[index] = 0


_ROWS = (_MATRIX, machine_code.array(SIGHT), _PICKS, types.boolean, _MATRIX)
_LAYOUT = str(SIGHT)
sum_rows = machine_code.kernel(_sum_rows, *_ROWS, tag=_LAYOUT, fastmath=True)
spread_rows = machine_code.kernel(_spread_rows, *_ROWS, tag=_LAYOUT)
add_bias = machine_code.kernel(_add_bias, _MATRIX, _VECTOR, types.float32, fastmath=True)
gate = machine_code.kernel(_gate, _VECTOR, _VECTOR)
adam = machine_code.kernel(_adam, _VECTOR, _VECTOR, _VECTOR, _VECTOR, types.float32)


class Network:
    """`layers[0]` has a row for each feature. In the others, the last row is the bias."""

    def __init__(self, layers: Sequence[np.ndarray], peeks: bool = False) -> None:
        self.layers = [np.array(layer, np.float32) for layer in layers]
        self.peeks = peeks  # at the hidden chips
        self.slopes, self._means, self._squares = (
            [np.zeros_like(layer) for layer in self.layers] for _ in range(3)
        )
        self._values, self._back = (
            [np.zeros((BATCH, layer.shape[1]), np.float32) for layer in self.layers] for _ in range(2)
        )
        self._steps = 0

    @classmethod
    def untrained(cls, sizes: Sequence[int], rng: np.random.Generator, peeks: bool = False) -> Self:
        layers = [rng.normal(0, 0.05, sizes[:2])]
        for inputs, outputs in itertools.pairwise(sizes[1:]):
            layers.append(np.vstack([rng.normal(0, inputs**-0.5, (inputs, outputs)), np.zeros(outputs)]))
        layers[-1] *= 0.1
        return cls(layers, peeks)

    def copy(self) -> Self:
        return type(self)(self.layers, self.peeks)

    def forward(self, sights: np.ndarray, picks: np.ndarray) -> np.ndarray:
        """The outputs for up to `BATCH` picked sights, which the next call overwrites."""
        values = [buffer[: len(picks)] for buffer in self._values]
        sum_rows(self.layers[0], sights, picks, self.peeks, values[0])
        for depth, layer in enumerate(self.layers[1:], 1):
            np.dot(values[depth - 1], layer[:-1], out=values[depth])
            add_bias(values[depth], layer[-1], -1e30 if depth == len(values) - 1 else 0.0)
        return values[-1]

    def fill(self, sights: np.ndarray, picks: np.ndarray, outputs: np.ndarray) -> None:
        """Write the outputs for any number of picked sights to their places in `outputs`."""
        for start in range(0, len(picks), BATCH // 2):
            part = picks[start : start + BATCH // 2]
            outputs[part] = self.forward(sights, part)

    def backward(self, sights: np.ndarray, picks: np.ndarray, slope: np.ndarray) -> None:
        """Set `slopes`, from the loss's slope at the outputs of the last `forward`."""
        for depth in range(len(self.layers) - 1, 0, -1):
            inputs, below = self._values[depth - 1][: len(picks)], self._back[depth - 1][: len(picks)]
            np.dot(inputs.T, slope, out=self.slopes[depth][:-1])
            np.dot(np.ones(len(picks), np.float32), slope, out=self.slopes[depth][-1])
            np.dot(slope, self.layers[depth][:-1].T, out=below)
            gate(below.ravel(), inputs.ravel())
            slope = below
        spread_rows(self.slopes[0], sights, picks, self.peeks, slope)

    def descend(self, rate: float) -> None:
        """One step of Adam, which clears `slopes`. The first steps are short, while its averages fill."""
        self._steps += 1
        rate *= min(1, self._steps / 200) * (1 - 0.998**self._steps) ** 0.5
        for depth, arrays in enumerate(
            zip(self.layers, self.slopes, self._means, self._squares, strict=True)
        ):
            adam(*(array.ravel() for array in arrays), rate * (DENSE_RATE if depth else 1))
