"""Python's built-in functions and operators on a view's sequences, where numba has none of its own."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import overload

from sim.engine.compilable import compilable
from sim.engine.jit.machine_code import INLINED, Implementation, chooser
from sim.engine.jit.sequences import SequenceType, new_sequence


def _sum(items: Any, start: int = 0) -> int:
    for item in items:
        start += item
    return start


def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


overload(sum, **INLINED)(chooser(_sum, lambda items, *_: isinstance(items, SequenceType)))
# With lists, since numba has no generators, and `any([... for ...])` takes their place.
overload(any, **INLINED)(chooser(_any, lambda items: isinstance(items, SequenceType | types.List)))
overload(all, **INLINED)(chooser(_all, lambda items: isinstance(items, SequenceType | types.List)))


def _is_empty_tuple(kind: Any) -> bool:
    return isinstance(kind, types.BaseTuple) and len(kind) == 0


def are_sequences(*kinds: Any) -> bool:
    """One at least is a view's; the other may be a tuple."""
    return any(isinstance(kind, SequenceType) for kind in kinds) and all(
        isinstance(kind, SequenceType | types.BaseTuple) for kind in kinds
    )


def _same_items(left: Any, right: Any) -> bool:
    same = len(left) == len(right)
    for index in range(len(left)):
        same = same and left[index] == right[index]
    return same


@overload(operator.eq, **INLINED)
def _equal(left: Any, right: Any) -> Implementation:
    if not are_sequences(left, right):
        return None
    if _is_empty_tuple(left) or _is_empty_tuple(right):
        return lambda left, right: len(left) == len(right)
    return _same_items


@overload(operator.ne, **INLINED)
def _unequal(left: Any, right: Any) -> Implementation:
    return (lambda left, right: not (left == right)) if are_sequences(left, right) else None  # noqa: SIM201


@compilable
def _item_of_both(source: tuple[Any, Any], index: int) -> Any:
    left, right = source
    return left[index] if index < len(left) else right[index - len(left)]


def can_join_in_place(kind: Any) -> bool:
    """`_item_of_both` takes an item by its index, and counts no reference to it."""
    if isinstance(kind, SequenceType):
        return not isinstance(kind.source, types.List) or isinstance(kind.dtype, types.Number)
    return isinstance(kind, types.UniTuple | types.NamedUniTuple)


@overload(operator.add, **INLINED)
def _join(left: Any, right: Any) -> Implementation:
    if not (are_sequences(left, right) and can_join_in_place(left) and can_join_in_place(right)):
        return None
    return lambda left, right: new_sequence(_item_of_both, (left, right), len(left) + len(right))


def _with_keywords(extreme: Callable[..., Any], beats: Callable[[Any, Any], bool]) -> None:
    """`min` and `max` with `key` or `default`."""

    def by_key(items: Any, key: Any) -> Any:
        if len(items) == 0:
            raise ValueError("min() or max() of an empty sequence")
        best, record = items[0], key(items[0])
        for item in items[1:]:
            value = key(item)
            if beats(value, record):
                best, record = item, value
        return best

    @overload(extreme, **INLINED)
    def choose(items: Any, default: Any = None, key: Any = None) -> Implementation:
        if not isinstance(items, SequenceType | types.List) or (default is None and key is None):
            return None
        return {
            (True, False): lambda items, default=None, key=None: extreme(items) if len(items) else default,
            (False, True): lambda items, default=None, key=None: by_key(items, key),
            (True, True): lambda items, default=None, key=None: by_key(items, key) if len(items) else default,
        }[default is not None, key is not None]

    by_key.__qualname__ = f"{extreme.__name__}_by_key"  # see `machine_code.renamed`
    overload(by_key, **INLINED)(chooser(by_key))


_with_keywords(min, operator.lt)
_with_keywords(max, operator.gt)
