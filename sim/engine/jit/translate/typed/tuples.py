"""Lets tuples do what numba's cannot: hold a mix of numbers, and have a length that varies."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic, overload

from sim.engine.jit.builtin_functions import are_sequences, can_join_in_place
from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.machine_code import chooser
from sim.engine.jit.numba_internals import impl_ret_borrowed
from sim.engine.jit.sequences import SequenceType
from sim.engine.jit.translate.typed.conversions import as_tuple, converted, emit_conversion
from sim.engine.jit.translate.typed.kinds import INLINED, by_type, common_type, item_types, stored_tuple
from sim.engine.jit.translate.typed.optionals import equal


def _as(kind: Any, target: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if kind == target:
            return impl_ret_borrowed(context, builder, kind, args[0])
        return emit_conversion(context, builder, args[0], kind, target)

    return target(kind), emit


def _common_item(kind: Any) -> Any:
    return common_type(*item_types(kind)) if isinstance(kind, types.BaseTuple) and len(kind) else None


@intrinsic
def uniform(_: Any, items: Any) -> Typed:
    """A tuple with its items in one type, as a loop or a varying index needs. Anything else is unchanged."""
    items = items.type if isinstance(items, types.Optional) else items
    item = _common_item(items)
    return _as(items, items if item is None else types.UniTuple(item, len(items)))


@intrinsic
def sliceable(_: Any, items: Any) -> Typed:
    """A tuple as a sequence, whose slices may vary in length. Anything else is unchanged."""
    item = _common_item(items)
    return _as(items, items if item is None else stored_tuple(item))


@intrinsic
def listed(_: Any, items: Any) -> Typed:
    """A view's sequence as a list, which NumPy can take. Anything else is unchanged."""
    return _as(items, types.List(items.dtype) if isinstance(items, SequenceType) else items)


@overload(operator.add, jit_options=INLINED, strict=False)
def _join(left: Any, right: Any) -> Any:
    """Those that `builtin_functions` cannot join without a copy."""
    if not are_sequences(left, right) or (can_join_in_place(left) and can_join_in_place(right)):
        return None
    if (item := common_type(*item_types(left), *item_types(right))) is None:
        return None
    both = types.List(item)
    return lambda left, right: as_tuple(converted(left, both) + converted(right, both))


@overload(operator.iadd, jit_options=INLINED, strict=False)
def _join_to(left: Any, right: Any) -> Any:
    return (lambda left, right: left + right) if are_sequences(left, right) else None


def _compare_with(compare: Callable[[Any, Any], bool]) -> None:
    def in_order(left: Any, right: Any) -> bool:
        for first, second in zip(uniform(left), uniform(right)):  # noqa: B905
            if first != second:
                return compare(first, second)
        return compare(len(left), len(right))

    in_order.__qualname__ = f"tuples_{compare.__name__}"  # see `machine_code.renamed`
    overload(compare, jit_options=INLINED, strict=False)(chooser(in_order, are_sequences))


for _compare in (operator.lt, operator.le, operator.gt, operator.ge):
    _compare_with(_compare)


@by_type
def count_of(items: Any, wanted: Any) -> Any:
    def count(items: Any, wanted: Any) -> int:
        found = 0
        for item in uniform(items):
            found += equal(item, wanted)
        return found

    return count if isinstance(items, types.BaseTuple) else lambda items, wanted: items.count(wanted)
