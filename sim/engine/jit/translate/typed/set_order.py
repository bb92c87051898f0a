"""The order in which Python goes through a set of whole numbers that were added one by one.

It decides ties, as in `max(set(dice), key=dice.count)`, so the places in Python's table are worked out.
"""

from typing import Any

import numpy as np

from sim.engine.jit.translate.typed.conversions import as_tuple
from sim.engine.jit.translate.typed.kinds import native

_FIRST_SIZE, _NEIGHBOURS, _LARGE = 8, 9, 50_000
_FREE = -1
_MODULUS = 2**61 - 1


@native
def _place(slots: list[int], keys: Any, index: int) -> None:
    number = np.int64(keys[index])
    hashed: Any = number % _MODULUS if number >= 0 else min(-2, -(-number % _MODULUS))
    mask, rest = len(slots) - 1, np.uint64(hashed)
    start = hashed & mask
    while True:
        for slot in range(start, start + 1 + (_NEIGHBOURS if start + _NEIGHBOURS <= mask else 0)):
            if slots[slot] == _FREE:
                slots[slot] = index
                return
        rest >>= np.uint64(5)
        start = (start * 5 + 1 + np.int64(rest)) & mask


@native
def in_python_order(keys: Any) -> Any:
    slots = [_FREE] * _FIRST_SIZE
    for index in range(len(keys)):
        _place(slots, keys, index)
        used = index + 1
        if used * 5 >= (len(slots) - 1) * 3:
            earlier, size = slots, _FIRST_SIZE
            while size <= used * (2 if used > _LARGE else 4):
                size *= 2
            slots = [_FREE] * size
            for held in earlier:
                if held != _FREE:
                    _place(slots, keys, held)
    return as_tuple([keys[held] for held in slots if held != _FREE])
