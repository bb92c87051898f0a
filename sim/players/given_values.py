"""Takes the values of parameters off the way in which a user names a bot."""

import functools
import os
import re
from collections.abc import Callable
from typing import Any

from sim.declare import declaration_of, parameters_of
from sim.errors import InvalidOptionError
from sim.parameters import Values, parse_value

_LAST_VALUE = re.compile(r"(.+)\+\s*([^\W\d]\w*)\s*=([^=/\\]*)", re.DOTALL)


def split_values(name: Any) -> tuple[Any, Values]:
    """Of a text, a path or a callable."""
    if callable(name):
        return _split_partial(name)
    return split_text(name) if isinstance(name, str) else (name, {})


def split_text(text: str) -> tuple[str, Values]:
    """`wary.py+fear=3` gives `wary.py`, and its values. A path that exists is left whole."""
    name, values = text, Values()
    while not os.path.lexists(name) and (found := _LAST_VALUE.fullmatch(name)):
        name, parameter, given = found.groups()
        if parameter in values:
            raise InvalidOptionError(f"{text} sets {parameter} twice. Keep one.")
        values[parameter] = parse_value(parameter, given)
    if not os.path.lexists(name) and (found := re.fullmatch(r"(.+\.py|\w+)\+(\w*)", name)):
        raise InvalidOptionError(f"{text} gives no value. Write it as {found[1]}+{found[2] or 'NAME'}=VALUE.")
    return name, values


def _split_partial(bot: Callable[..., Any]) -> tuple[Callable[..., Any], Values]:
    """A `functools.partial` that sets only parameters gives the bot behind it, and their values."""
    if not isinstance(bot, functools.partial) or declaration_of(bot) or not declaration_of(bot.func):
        return bot, {}
    if bot.args or not bot.keywords.keys() <= parameters_of(bot.func).keys():
        return bot, {}
    return bot.func, {name: parse_value(name, value) for name, value in bot.keywords.items()}
