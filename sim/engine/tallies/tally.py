"""Integer tallies, kept so that every estimate can treat the deal as its sample.

A cell is named by a measure and two numbers, `a` and `b`. Within a deal it gathers an amount `x` and a
number of occasions `n`; over the deals it sums x, n, x*x, x*n and n*n. Its estimate is sum(x) / sum(n).
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from sim.engine.chance import below, word
from sim.engine.compilable import compilable

SUMS = ("deals", "x", "n", "xx", "xn", "nn")
CELL = np.dtype([(name, np.int64) for name in ("key", "whole", "next_open", "deal_x", "deal_n", *SUMS)])

# A hash table. Cell 0 is its head: `key` counts the cells in use, and `next_open` starts the chain of
# those that this deal has touched. Cell 1 swallows what does not fit.
Tally: TypeAlias = np.ndarray
_HEAD, _SPILL, _END = 0, 1, -1
_BITS, _OFFSET = 24, 1 << 23  # `a` and `b` may be negative


@compilable
def _cell(tally: Tally, measure: int, a: int, b: int) -> int:
    key = ((measure + 1) << _BITS | a + _OFFSET) << _BITS | b + _OFFSET
    at = 2 + below(word(0, key), len(tally) - 2)
    while tally[at].key != key:
        if not tally[at].key:
            tally[_HEAD].key += 1
            if 2 * tally[_HEAD].key > len(tally):
                return _SPILL
            tally[at].key = key
        else:
            at = at + 1 if at + 1 < len(tally) else 2
    return at


@compilable
def add(tally: Tally, measure: int, a: int, b: int, x: int, n: int) -> int:
    """Count `x` on `n` occasions. Returns the cell, for `add_part`."""
    at = _cell(tally, measure, a, b)
    cell = tally[at]
    if not cell.next_open:
        cell.next_open, tally[_HEAD].next_open = tally[_HEAD].next_open or _END, at
    cell.deal_x += x
    cell.deal_n += n
    return at


@compilable
def add_part(tally: Tally, measure: int, a: int, b: int, whole: int) -> None:
    """One count for a bar of a histogram, whose occasions are those of the cell `whole`."""
    tally[add(tally, measure, a, b, 1, 0)].whole = whole


@compilable
def close_deal(tally: Tally) -> None:
    at = tally[_HEAD].next_open
    while at > 0:
        cell = tally[at]
        x, n = cell.deal_x, cell.deal_n
        cell.deals += 1
        cell.x += x
        cell.n += n
        cell.xx += x * x
        cell.xn += x * (tally[cell.whole].deal_n if cell.whole else n)
        cell.nn += n * n
        at = cell.next_open
    at, tally[_HEAD].next_open = tally[_HEAD].next_open, 0
    while at > 0:
        cell = tally[at]
        at, cell.next_open, cell.deal_x, cell.deal_n = cell.next_open, 0, 0, 0


def gather(
    count: Callable[[Tally], object], measures: Sequence[str], expected_cells: int = 1024
) -> dict[str, np.ndarray]:
    """Run `count` on a tally that is large enough, and return its cells as columns."""
    size = 4 * expected_cells
    while True:
        tally = np.zeros(size, CELL)
        count(tally)
        if not tally[_SPILL]["deals"]:
            break
        size *= 8
    cells = tally[2:][tally["key"][2:] != 0]
    keys, mask = cells["key"], (1 << _BITS) - 1
    return {
        "measure": np.array(measures)[(keys >> 2 * _BITS) - 1],
        "a": ((keys >> _BITS) & mask) - _OFFSET,
        "b": (keys & mask) - _OFFSET,
        **{name: cells[name].copy() for name in SUMS},
    }
