"""Functions of the standard library, written in the Python that can be translated.

One that Python runs lazily gives a list here, which is the same when its arguments are plain values.
"""

import bisect
import itertools
import math
import statistics
from collections.abc import Callable
from typing import Any

from sim.engine.jit.translate.typed.arithmetic import whole

STAND_INS: dict[Any, Callable[..., Any]] = {}


def _stands_for(*originals: Any) -> Callable[[Any], Any]:
    def register(function: Any) -> Any:
        STAND_INS.update(dict.fromkeys(originals, function))
        return function

    return register


@_stands_for(reversed)
def backwards(items: Any) -> Any:
    return list(items)[::-1]


def most_common(counts: Any, n: int = 2**62) -> Any:
    return sorted(counts.items(), key=lambda pair: pair[1], reverse=True)[: max(n, 0)]


def strictly(first: Any, second: Any) -> Any:
    if len(first) != len(second):
        raise ValueError("zip() has arguments of different lengths")
    return list(zip(first, second))  # noqa: B905


@_stands_for(dict.fromkeys)
def fromkeys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


def product(pools: Any, repeat: int = 1) -> Any:
    rows = [[item for item in pool][:0] for pool in pools][:1]  # noqa: C416  (one empty row, of the right type)
    for _ in range(repeat):
        for pool in pools:
            rows = [[*row, item] for row in rows for item in pool]
    return [tuple(row) for row in rows]


def _choices(items: Any, count: int, step: int, is_ordered: bool) -> Any:
    """Each next place is at least `step` after the last one, or with `is_ordered` any that is still free."""
    if count < 0:
        raise ValueError("r must be non-negative")
    pool, rows = list(items), [[0][:0]]
    for _ in range(count):
        rows = [
            [*row, place]
            for row in rows
            for place in range(row[-1] + step if row and not is_ordered else 0, len(pool))
            if not (is_ordered and place in row)
        ]
    return [tuple(pool[place] for place in row) for row in rows]


@_stands_for(itertools.combinations)
def combinations(iterable: Any, r: int) -> Any:
    return _choices(iterable, r, 1, False)


@_stands_for(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: int) -> Any:
    return _choices(iterable, r, 0, False)


@_stands_for(itertools.permutations)
def permutations(iterable: Any, r: int = -(2**62)) -> Any:
    return _choices(iterable, len(iterable) if r == -(2**62) else r, 0, True)


@_stands_for(itertools.pairwise)
def pairwise(iterable: Any) -> Any:
    items = list(iterable)
    return [(items[index - 1], items[index]) for index in range(1, len(items))]


@_stands_for(math.prod)
def prod(iterable: Any, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


@_stands_for(math.factorial)
def factorial(n: int) -> int:
    if not 0 <= n <= 20:
        raise ValueError("in compiled code factorial() takes 0 to 20")
    return math.prod(range(1, n + 1))


@_stands_for(math.comb)
def comb(n: int, k: int) -> int:
    if n < 0 or k < 0:
        raise ValueError("comb() takes numbers that are not negative")
    ways = 0 if k > n else 1
    for taken in range(min(k, n - k)):
        if ways > (2**63 - 1) // (n - taken):
            raise OverflowError("comb() is too large for compiled code")
        ways = ways * (n - taken) // (taken + 1)
    return ways


@_stands_for(math.isclose)
def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    return a == b or (math.isfinite(a - b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


@_stands_for(statistics.mean, statistics.fmean)
def mean(data: Any) -> float:
    return sum(whole(item) for item in data) / len(data)


@_stands_for(statistics.median)
def median(data: Any) -> Any:
    items = sorted(data)
    middle = len(items) // 2
    return items[middle] if len(items) % 2 else (items[middle - 1] + items[middle]) / 2


@_stands_for(bisect.bisect_left)
def bisect_left(a: Any, x: Any) -> int:
    low, high = 0, len(a)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if a[middle] < x else (low, middle)
    return low


@_stands_for(bisect.bisect_right)
def bisect_right(a: Any, x: Any) -> int:
    low, high = 0, len(a)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if x < a[middle] else (middle + 1, high)
    return low
