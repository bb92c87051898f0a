"""Tests and comparisons of a value that may be None, at which numba's own would raise an error."""

import operator
from typing import Any

from numba import types
from numba.extending import intrinsic

from sim.engine.intrinsics import Typed
from sim.engine.translate.typed.conversions import converted
from sim.engine.translate.typed.kinds import TYPING, by_type, native


def _through(function: Any, *kinds: Any) -> Typed | None:
    """Call `function` for these types. Unlike a function of our own, that needs no compiling."""
    callee = TYPING.resolve_value_type(function)
    if (signature := TYPING.resolve_function_type(callee, kinds, {})) is None:
        return None
    return signature, lambda context, builder, _, args: context.get_function(callee, signature)(builder, args)


@by_type
def _is_present_and_true(value: Any) -> Any:
    present = value.type
    return lambda value: value is not None and truth(converted(value, present))


@intrinsic
def truth(_: Any, value: Any) -> Typed | None:
    if value == types.none:
        return types.boolean(value), lambda context, *_: context.get_constant(types.boolean, False)
    return _through(_is_present_and_true if isinstance(value, types.Optional) else bool, value)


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
    return _through(_are_equal if _may_be_none(left, right) else operator.eq, left, right)


@intrinsic
def unequal(_: Any, left: Any, right: Any) -> Typed | None:
    return _through(_are_unequal if _may_be_none(left, right) else operator.ne, left, right)
