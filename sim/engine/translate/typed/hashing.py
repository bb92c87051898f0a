"""Finds a key among a table's entries.

A few entries are searched in turn. More are chained by their hashes, within the same list: an entry is
(key, value, the next entry of its chain, the first entry of the chain that has this entry's place).
"""

from typing import Any

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import leading_zeros

from sim.engine.compiled_sequence import SequenceType
from sim.engine.translate.typed.conversions import converted
from sim.engine.translate.typed.kinds import NOTHING, by_type, native

FEW = 12
_END = -1
_SPREAD = 0x2545F4914F6CDD1D


@by_type
def _hashed(key: Any) -> Any:
    """Equal keys hash alike, whatever their types."""

    def of_sequence(key: Any) -> int:
        mixed = 0
        for index in range(len(key) - 1, -1, -1):
            mixed = mixed * 31 + _hashed(key[index])
        return mixed

    if isinstance(key, types.Integer | types.Boolean):
        return lambda key: np.int64(key)
    if isinstance(key, types.Float):
        return lambda key: np.int64(key) + np.int64(key % 1 * 2**30) if abs(key) < 2**62 else 0
    if isinstance(key, types.Optional):
        present = key.type
        return lambda key: 0 if key is None else _hashed(converted(key, present))
    if isinstance(key, SequenceType | types.UniTuple) and key != types.Tuple(()):
        return of_sequence
    if isinstance(key, types.BaseTuple) and len(key):
        return lambda key: _hashed(key[1:]) * 31 + _hashed(key[0])
    return (lambda key: len(key)) if types.unliteral(key) == types.unicode_type else (lambda key: 0)


@native
def _chain_of(entries: Any, key: Any) -> Any:
    """There are as many chains as the largest power of two that the entries reach."""
    return np.int64(np.uint64(_hashed(key) * _SPREAD) >> np.uint64(leading_zeros(len(entries)) + 1))


@native
def _find_in_chain(entries: Any, key: Any) -> int:
    place = entries[_chain_of(entries, key)][3]
    while place != _END and entries[place][0] != key:
        place = entries[place][2]
    return place


@by_type
def find(entries: Any, key: Any) -> Any:
    """The key's place, or -1."""

    def search(entries: Any, key: Any) -> int:
        if len(entries) <= FEW:
            for place in range(len(entries)):
                if entries[place][0] == key:
                    return place
            return _END
        return _find_in_chain(entries, key)

    return (lambda entries, key: _END) if entries.dtype[0] is NOTHING else search


@native
def append(entries: Any, key: Any, value: Any) -> None:
    entries.append((key, value, _END, _END))
    count = len(entries)
    if count > FEW:
        link(entries, 0 if count == FEW + 1 or count & (count - 1) == 0 else count - 1)


@native
def link(entries: Any, first: int) -> None:
    """Chain the entries from `first` on."""
    for place in range(first, len(entries)):
        entries[place] = (entries[place][0], entries[place][1], _END, _END)
    for place in range(first, len(entries)):
        chain = _chain_of(entries, entries[place][0])
        key, value, _, head = entries[place]
        entries[place] = (key, value, entries[chain][3], head)
        key, value, following, _ = entries[chain]
        entries[chain] = (key, value, following, place)


@native
def remove(entries: Any, place: int) -> Any:
    """The value that was there."""
    value = entries[place][1]
    for later in range(place + 1, len(entries)):
        entries[later - 1] = entries[later]
    entries.pop()
    if len(entries) > FEW:
        link(entries, 0)
    return value
