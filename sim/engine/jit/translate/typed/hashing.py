"""Finds a key among a table's entries.

A few entries are searched in turn. More are chained by their hashes, within the same list: an entry is
(key, value, the next entry of its chain, the first entry of the chain that has this entry's place).
"""

from typing import Any

import numpy as np
from numba import types

from sim.engine.jit.numba_internals import leading_zeros
from sim.engine.jit.sequences import SequenceType
from sim.engine.jit.translate.typed.conversions import converted
from sim.engine.jit.translate.typed.kinds import NOTHING, by_type, native
from sim.engine.jit.translate.typed.optionals import equal
from sim.engine.jit.translate.typed.raw_lists import append_in_room, item_at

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
def _chain_of(count: int, key: Any) -> Any:
    """There are as many chains as the largest power of two that the entries reach."""
    return np.int64(np.uint64(_hashed(key) * _SPREAD) >> np.uint64(leading_zeros(count) + 1))


@native
def _find_in_chain(start: Any, count: int, key: Any) -> int:
    place = item_at(start, _chain_of(count, key))[3]
    while place != _END and not equal(item_at(start, place)[0], key):
        place = item_at(start, place)[2]
    return place


@by_type
def find(start: Any, count: Any, key: Any) -> Any:
    """The key's place in the `span_of` some entries, or -1."""

    def search(start: Any, count: int, key: Any) -> int:
        if count > FEW:
            return _find_in_chain(start, count, key)
        for place in range(count):
            if equal(item_at(start, place)[0], key):
                return place
        return _END

    return (lambda start, count, key: _END) if start.dtype[0] is NOTHING else search


@by_type
def append(entries: Any, key: Any, value: Any) -> Any:
    def quickly(entries: Any, key: Any, value: Any) -> None:
        if not append_in_room(entries, (key, value, _END, _END), FEW):
            _grow(entries, key, value)

    return quickly


@native
def _grow(entries: Any, key: Any, value: Any) -> None:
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
        chain = _chain_of(len(entries), entries[place][0])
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
