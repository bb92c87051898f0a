"""Sets in translated code: tables whose values mean nothing."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.machine_code import chooser
from sim.engine.jit.translate.typed import hashing
from sim.engine.jit.translate.typed.conversions import emit_new, empty
from sim.engine.jit.translate.typed.kinds import (
    COUNTER,
    LOOSE_SET,
    NOTHING,
    SET,
    MisuseError,
    TableType,
    by_type,
    common_type,
    is_set,
    native,
    through,
)
from sim.engine.jit.translate.typed.raw_lists import span_of
from sim.engine.jit.translate.typed.tables import keys_of, method, operation
from sim.engine.jit.translate.typed.tuples import uniform


@intrinsic
def any_order(_: Any, items: Any) -> Typed | None:
    """For a loop whose result does not depend on the order, so that it may go through any set."""
    return through(keys_of if is_set(items) and items.key_type is not NOTHING else uniform, items)


@intrinsic
def summed_over(_: Any, items: Any, term: Any) -> Typed:
    """Does nothing, but refuses a sum whose rounding would depend on what `any_order` does."""
    if is_set(items) and isinstance(term, types.Float):
        cause = "a sum of floats depends on the order of this set"
        raise MisuseError(cause, "Put `sorted(...)` around the set")
    return types.none(items, term), lambda context, *_: context.get_dummy_value()


@intrinsic
def new_set_for(_: Any, items: Any) -> Typed:
    """Python fills a set in another way from a dict or a set."""
    kind = TableType(LOOSE_SET if isinstance(items, TableType) else SET, NOTHING)
    return kind(items), emit_new


@method
def _add(table: Any, key: Any) -> Any:
    def add(table: Any, key: Any) -> None:
        table[key] = True

    return add if is_set(table) else None


@method
def _discard(table: Any, key: Any) -> Any:
    def discard(table: Any, key: Any) -> None:
        start, count = span_of(table._entries)
        place = hashing.find(start, count, key)
        if place >= 0:
            hashing.remove(table._entries, place)

    return discard if table.kind == LOOSE_SET else None


@method
def _remove(table: Any, key: Any) -> Any:
    def remove(table: Any, key: Any) -> None:
        if key not in table:
            raise KeyError("the set has no such item")
        table.discard(key)

    return remove if table.kind == LOOSE_SET else None


@method
def _update(table: Any, other: Any) -> Any:
    def add_all(table: Any, other: Any) -> None:
        for key in any_order(other):
            table[key] = True

    def count_all(table: Any, other: Any) -> None:
        for key in uniform(other):
            table[key] += 1

    def put_all(table: Any, other: Any) -> None:
        for key, value in other.items():
            table[key] = value

    if is_set(table):
        return add_all if table.kind == LOOSE_SET else None
    if table.kind == COUNTER:
        return None if isinstance(other, TableType) else count_all
    return put_all


@by_type
def _new_set_of(left: Any, right: Any) -> Any:
    held = right.key_type if isinstance(right, TableType) else right.dtype
    kind = TableType(LOOSE_SET, common_type(left.key_type, held))
    return lambda left, right: empty(kind)


@native
def _union(left: Any, right: Any) -> Any:
    both = _new_set_of(left, right)
    both.update(left)
    both.update(right)
    return both


@native
def _those_of(left: Any, right: Any, are_shared: bool) -> Any:
    kept = _new_set_of(left, left)
    for key in keys_of(left):
        if (key in right) == are_shared:
            kept[key] = True
    return kept


@native
def _intersection(left: Any, right: Any) -> Any:
    return _those_of(left, right, True)


@native
def _difference(left: Any, right: Any) -> Any:
    return _those_of(left, right, False)


@native
def _issubset(left: Any, right: Any) -> bool:
    for key in any_order(left):  # noqa: SIM110
        if key not in right:
            return False
    return True


def _same_keys(left: Any, right: Any) -> bool:
    return len(left) == len(right) and _issubset(left, right)


_OPERATORS: dict[Any, Callable[[Any, Any], Any]] = {
    operator.or_: _union,
    operator.and_: _intersection,
    operator.sub: _difference,
    operator.xor: lambda left, right: (left - right) | (right - left),
    operator.eq: _same_keys,
    operator.ne: lambda left, right: not (left == right),  # noqa: SIM201
    operator.le: _issubset,
    operator.ge: lambda left, right: _issubset(right, left),
    operator.lt: lambda left, right: len(left) < len(right) and left <= right,
    operator.gt: lambda left, right: right < left,
}
_METHODS: dict[str, Callable[[Any, Any], Any]] = {
    "union": _union,
    "intersection": _intersection,
    "difference": _difference,
    "issubset": _issubset,
    "issuperset": _OPERATORS[operator.ge],
    "isdisjoint": lambda left, right: len(_intersection(left, right)) == 0,
}


def _in_place(combine: Any) -> Callable[[Any, Any], Any]:
    def change(left: Any, right: Any) -> Any:
        result = combine(left, right)
        left._entries.clear()
        left.update(result)
        return left

    change.__qualname__ = f"sets_in_place_{combine.__name__}"  # see `machine_code.renamed`
    return change


IN_PLACE = {operator.ior: operator.or_, operator.iand: operator.and_, operator.isub: operator.sub}
_OPERATORS |= {changing: _in_place(combine) for changing, combine in IN_PLACE.items()}

for _operator, _body in _OPERATORS.items():
    operation(_operator)(chooser(_body, lambda *pair: all(map(is_set, pair))))
for _name, _body in _METHODS.items():
    _choose = chooser(_body, lambda left, _: is_set(left))
    _choose.__name__ = _name
    method(_choose)
