"""The read-only sequences in a view: tuples in Python, computed item by item in compiled code."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

Item = TypeVar("Item")
Source = TypeVar("Source")
Items: TypeAlias = tuple[Item, ...]


def sequence(item: Callable[[Source, int], Item], source: Source, length: int) -> Items[Item]:
    """`item(source, 0)`, `item(source, 1)` and so on. `item` is compilable; see `jit.sequences`."""
    return tuple([item(source, index) for index in range(length)])
