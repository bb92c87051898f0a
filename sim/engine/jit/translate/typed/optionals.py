"""Tests and comparisons of a value that may be None, at which numba's own would raise an error."""

import operator
from typing import Any

from numba import types
from numba.extending import intrinsic

from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.numba_internals import cgutils
from sim.engine.jit.translate.typed.conversions import converted
from sim.engine.jit.translate.typed.kinds import TRUTH, TableType, by_type, native, through


@by_type
def _is_present_and_true(value: Any) -> Any:
    present = value.type
    return lambda value: value is not None and truth(converted(value, present))


@intrinsic
def truth(_: Any, value: Any) -> Typed | None:
    if value == TRUTH:
        return types.boolean(value), lambda context, builder, _, args: cgutils.is_not_null(builder, args[0])
    if value == types.none:
        return types.boolean(value), lambda context, *_: context.get_constant(types.boolean, False)
    return through(_is_present_and_true if isinstance(value, types.Optional) else bool, value)


@by_type
def _are_equal(left: Any, right: Any) -> Any:
    if not isinstance(left, types.Optional):
        return lambda left, right: equal(right, left)
    present = left.type
    return lambda left, right: right is None if left is None else equal(converted(left, present), right)


@native
def _are_unequal(left: Any, right: Any) -> bool:
    return not _are_equal(left, right)


def _may_be_none(*kinds: Any) -> bool:
    return any(isinstance(kind, types.Optional) for kind in kinds)


@intrinsic
def equal(_: Any, left: Any, right: Any) -> Typed | None:
    return through(_are_equal if _may_be_none(left, right) else operator.eq, left, right)


@intrinsic
def unequal(_: Any, left: Any, right: Any) -> Typed | None:
    return through(_are_unequal if _may_be_none(left, right) else operator.ne, left, right)


@native
def _has_equal(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if equal(item, wanted):
            return True
    return False


@intrinsic
def is_in(_: Any, wanted: Any, items: Any) -> Typed | None:
    needs_care = _may_be_none(wanted, getattr(items, "dtype", None)) and not isinstance(items, TableType)
    if not (found := through(_has_equal if needs_care else operator.contains, items, wanted)):
        return None
    signature, emit = found
    swapped = signature.return_type(*signature.args[::-1])
    return swapped, lambda context, builder, _, args: emit(context, builder, _, args[::-1])


def _ordering(compare: Any) -> Any:
    """A search for the best often begins with a tuple such as `(-1, None)`."""

    def by_items(left: Any, right: Any) -> bool:
        return ordered(left[1:], right[1:]) if equal(left[0], right[0]) else ordered(left[0], right[0])

    def ordered_types(_: Any, left: Any, right: Any) -> Typed | None:
        are_tuples = isinstance(left, types.BaseTuple) and isinstance(right, types.BaseTuple)
        return through(by_items if are_tuples and _may_be_none(*left, *right) else compare, left, right)

    by_items.__qualname__ = f"items_{compare.__name__}"  # see `machine_code.renamed`
    ordered_types.__name__ = compare.__name__
    native(by_items)
    ordered = intrinsic(ordered_types)
    return ordered


is_less, is_greater = _ordering(operator.lt), _ordering(operator.gt)
