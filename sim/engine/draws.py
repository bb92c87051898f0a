"""A decision's first draws, made by the engine for a plain bot's process.

Mixing one word costs Python as much as a whole decision. NumPy would be quick, but not in a process that has
just been woken, whose code has left the processor's caches.
"""

import functools
from collections.abc import Callable

import numpy as np

from sim.engine.chance import word
from sim.engine.rng import FLOAT_STEP

PREPARED = 3  # draws of each decision


def _prepare(words: np.ndarray, floats: np.ndarray, count: int) -> None:
    for drawn in range(PREPARED):
        for row in range(count):
            if drawn:
                words[drawn, row] = word(words[0, row], drawn)
            floats[drawn, row] = np.int64(words[drawn, row] >> np.uint64(11)) * FLOAT_STEP


@functools.cache
def draw_preparer() -> Callable[[np.ndarray, np.ndarray, int], None]:
    """It fills the first `count` columns of both tables from the keys, which are the first row of `words`."""
    from numba import types

    from sim.engine.jit import machine_code

    tables = machine_code.array(np.uint64, 2), machine_code.array(np.float64, 2)
    return machine_code.kernel(_prepare, *tables, types.int64)
