"""Notices a bot that is one object for all its games, and changes as it plays."""

import functools
import inspect
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

_WATCHED_REQUESTS, _WATCHED_ITEMS = 30, 200
_COMPARED_BY_VALUE = (int, float, str, bytes, tuple, frozenset)


class StateDetector:
    """A cache only gains entries, and what is loaded on first use is set once. Neither counts as a change."""

    def __init__(self, bot: Callable[..., Any]) -> None:
        while isinstance(bot, functools.partial):
            bot = bot.func
        self._owner = bot.__self__ if inspect.ismethod(bot) else bot
        self._left = (
            0 if inspect.isroutine(self._owner) or inspect.isclass(self._owner) else _WATCHED_REQUESTS
        )
        self._before: dict[tuple[str, Any], object] = {}

    def has_changed(self) -> bool:
        """Call this after each request. It is true once at most."""
        if not self._left:
            return False
        self._left -= 1
        with suppress(Exception):  # comparing may run any code of the author's
            before, self._before = self._before, _values_in(self._owner)
            if any(_differ(value, self._before.get(place, value)) for place, value in before.items()):
                self._left = 0
                return True
        return False


def _values_in(owner: object) -> dict[tuple[str, Any], object]:
    found: dict[tuple[str, Any], object] = {}
    for name in (*getattr(owner, "__dict__", ()), *getattr(owner, "__slots__", ())):
        value = getattr(owner, name, None)
        if isinstance(value, dict):
            found |= {(name, key): item for key, item in islice(value.items(), _WATCHED_ITEMS)}
        elif isinstance(value, list | deque):
            found[name, None] = (len(value), *islice(value, _WATCHED_ITEMS))
        elif value is not None:
            found[name, None] = value
    return found


def _differ(old: object, new: object) -> bool:
    return old is not new and not (isinstance(old, _COMPARED_BY_VALUE) and old == new)
