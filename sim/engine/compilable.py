"""Marks functions that compiled code may call, without importing numba: a plain bot never pays for it."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Register = Callable[[Callable[..., Any], Callable[..., Any], bool], None]

_waiting: list[tuple[Callable[..., Any], Callable[..., Any], bool]] = []
_register: Register | None = None


def compiled_as(implementation: Callable[..., Any], inline: bool = True) -> Callable[[Function], Function]:
    """Where compiled code calls the decorated function, it runs `implementation`."""

    def mark(function: Function) -> Function:
        if _register:
            _register(function, implementation, inline)
        else:
            _waiting.append((function, implementation, inline))
        return function

    return mark


def compilable(function: Function) -> Function:
    """One body for Python and for compiled code, where it is inlined and cannot allocate."""
    return compiled_as(function)(function)


def compiled_apart(function: Function) -> Function:
    """Like `compilable`, but not inlined: a long or rare step would crowd its caller's registers."""
    return compiled_as(function, inline=False)(function)


def memoised(function: Function) -> Function:
    """Like `compilable`, and Python remembers the results, so views share ready-made tuples."""
    remembering: Any = functools.lru_cache(maxsize=1 << 15)(function)
    return compiled_as(function)(remembering)


def register_with(register: Register) -> None:
    global _register
    _register = register
    while _waiting:
        register(*_waiting.pop())
