"""Arithmetic in which numba and Python would give different results."""

import math
import sys
from typing import Any

from numba import types
from numba.extending import intrinsic

from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.translate.typed.kinds import MisuseError, by_type

SUM_COMPENSATES = sys.version_info >= (3, 12)
_WHOLE = (types.Integer, types.Boolean)


@by_type
def lost_in_adding(total: Any, term: Any) -> Any:
    """The rounding error of one step of `sum`, by Neumaier's method."""

    def lost(total: float, term: float) -> float:
        added = total + term
        return (total - added) + term if abs(total) >= abs(term) else (term - added) + total

    return lost if isinstance(total, types.Float) else lambda total, term: 0.0


@by_type
def with_lost(total: Any, lost: Any) -> Any:
    if isinstance(total, types.Float):
        return lambda total, lost: total + lost if lost and math.isfinite(lost) else total
    return lambda total, lost: total


@by_type
def power(base: Any, exponent: Any) -> Any:
    """numba multiplies where Python calls `pow`, which rounds otherwise."""

    def of_whole_numbers(base: int, exponent: int) -> int:
        if exponent < 0:
            raise ValueError("in compiled code a negative power needs a float, as in 2.0 ** n")
        return base**exponent

    def of_floats(base: float, exponent: float) -> float:
        if base == 0 and exponent < 0:
            raise ZeroDivisionError("zero cannot be raised to a negative power")
        return math.pow(float(base), float(exponent))

    if isinstance(base, _WHOLE) and isinstance(exponent, _WHOLE):
        return of_whole_numbers
    if all(isinstance(number, (*_WHOLE, types.Float)) for number in (base, exponent)):
        return of_floats
    return lambda base, exponent: base**exponent


@intrinsic
def _multiply_add(_: Any, left: Any, right: Any, term: Any) -> Typed:
    return types.float64(*[types.float64] * 3), lambda context, builder, _, args: builder.fma(*args)


@by_type
def rounded(number: Any, digits: Any) -> Any:
    """`round(2.675, 2)` is 2.67, though `2.675 * 100` comes out as 267.5."""

    def of_float(number: float, digits: int) -> float:
        if not 0 <= digits <= 22:
            raise ValueError("in compiled code round() takes from 0 to 22 digits")
        scale = math.pow(10.0, float(digits))
        scaled = number * scale
        if not abs(scaled) < 2.0**52:
            return number
        error = _multiply_add(number, scale, -scaled)
        if scaled % 1 == 0.5 and error:
            scaled += math.copysign(0.5, error)
        return round(scaled) / scale

    def of_whole_number(number: int, digits: int) -> int:
        if digits < 0:
            raise ValueError("in compiled code round() takes from 0 to 22 digits")
        return number

    return of_float if isinstance(number, types.Float) else of_whole_number


@intrinsic
def whole(_: Any, term: Any) -> Typed:
    """For a term of `statistics.mean`, which adds floats without any rounding."""
    if not isinstance(term, _WHOLE):
        raise MisuseError("in compiled code, `mean` takes only whole numbers", "Divide `sum` by `len`")
    return types.int64(types.int64), lambda context, builder, signature, args: args[0]
