"""A bot's parameters: its further arguments whose defaults are numbers, or True or False."""

import inspect
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from sim.errors import InvalidOptionError, unknown

Value: TypeAlias = bool | int | float
Values: TypeAlias = dict[str, Value]
_WHOLE_NUMBERS = range(-(2**63), 2**63)  # what compiled code can hold
_WANTED = {bool: "true or false", int: "a whole number", float: "a number"}


class Parameter(NamedTuple):
    default: Value  # its type is the parameter's
    low: Value | None = None  # the range to tune in, if the bot gives one
    high: Value | None = None


Parameters: TypeAlias = Mapping[str, Parameter]


def parameters_in(bot: Callable[..., Any], tune: Mapping[str, Any]) -> dict[str, Parameter]:
    """A function's follow `view` and `rng`. A class's are its constructor's."""
    given = 0 if inspect.isclass(bot) else 2
    defaults = {
        each.name: _plain(each.default)
        for place, each in enumerate(_arguments(bot))
        if each.kind == each.KEYWORD_ONLY or (each.kind == each.POSITIONAL_OR_KEYWORD and place >= given)
    }
    found = {name: Parameter(default) for name, default in defaults.items() if default is not None}
    for name, span in tune.items():
        if name not in found:
            raise InvalidOptionError(
                f"tune names {name!r}, but the bot has no such parameter. "
                f"Give it an argument with a number as its default, such as {name}=1.0."
            )
        found[name] = _with_range(name, found[name].default, span)
    return found


def _arguments(bot: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        own = inspect.signature(getattr(bot, "py_func", bot), follow_wrapped=False).parameters.values()
        passes_keywords_on = any(each.kind == each.VAR_KEYWORD for each in own)
        return list(inspect.signature(bot).parameters.values() if passes_keywords_on else own)
    except (TypeError, ValueError):  # written in C, with no signature to look at
        return []


def _plain(value: Any) -> Value | None:
    """Python's own type in place of NumPy's. None for anything else, also for the member of an enum."""
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, int | float) and type(value) in _WANTED:
        return value if isinstance(value, float) or value in _WHOLE_NUMBERS else None
    return None


def _with_range(name: str, default: Value, span: object) -> Parameter:
    match span:
        case (first, last) if (low := _plain(first)) is not None and (high := _plain(last)) is not None:
            if type(default) is int and float in (type(low), type(high)):
                default = float(default)
            if low < high and math.isfinite(high - low):
                with suppress(InvalidOptionError):
                    return Parameter(default, _as_type(name, low, default), _as_type(name, high, default))
    example = "(False, True)" if isinstance(default, bool) else "(0, 10)"
    raise InvalidOptionError(
        f"tune gives {name} the range {span!r:.60}. Give its lowest and highest value, such as {example}."
    )


def parse_value(name: str, given: object) -> Value:
    """From a number, or from text as it is typed."""
    value = given
    if isinstance(given, str):
        value = {"true": True, "false": False}.get(given.strip().lower())
        for kind in (int, float):
            with suppress(ValueError):
                value = kind(given) if value is None else value
    if (plain := _plain(value)) is None or not math.isfinite(plain):
        raise InvalidOptionError(f"{name} cannot be {given!r:.40}. Give a number, or true or false.")
    return plain


def changed_values(bot: str, parameters: Parameters, values: Mapping[str, object]) -> Values:
    """Those that differ from the defaults, each of its parameter's type, in the parameters' order."""
    for name in values:
        if not parameters:
            raise InvalidOptionError(
                f"{bot} has no parameters, so {name} cannot be set. "
                f"A parameter is a further argument with a number as its default, such as {name}=1.0."
            )
        if name not in parameters:
            raise unknown(f"parameter of {bot}", name, parameters)
    typed = {
        name: _as_type(name, parse_value(name, values[name]), parameter.default)
        for name, parameter in parameters.items()
        if name in values
    }
    return {name: value for name, value in typed.items() if value != parameters[name].default}


def _as_type(name: str, value: Value, default: Value) -> Value:
    kind = type(default)
    if kind is float or (kind(value) == value and kind(value) in _WHOLE_NUMBERS):
        return kind(value)
    fix = f", or write its default as {float(default)}" if kind is int else ""
    raise InvalidOptionError(
        f"{name} cannot be {shown(value)}, because its default is {default}. Give {_WANTED[kind]}{fix}."
    )


def shown(value: Value) -> str:
    """`parse_value` reads it back exactly."""
    return repr(value).lower().removesuffix(".0").replace("e+", "e")


def suffix(values: Mapping[str, Value]) -> str:
    """As it follows a bot's name: `+fear=3+top=8`."""
    return "".join(f"+{name}={shown(value)}" for name, value in values.items())
