"""The `@bot` decorator."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, Literal, NamedTuple, TypeVar

from sim.errors import InvalidOptionError
from sim.games import game_names, unknown_game

Form = Literal["plain", "compiled", "batch"]
Function = TypeVar("Function", bound=Callable[..., Any])


class Declaration(NamedTuple):
    game: str
    form: Form


def bot(game: str, *, compiled: bool = False, batch: bool = False) -> Callable[[Function], Function]:
    """Declare a function of `(view, rng)` as a bot for `game`; the bot's name is the function's.

    The function comes back unchanged, so a test can call it. `compiled=True` plays it through
    numba; `batch=True` hands it an array of views and takes an array of moves.
    """
    if callable(game):
        raise InvalidOptionError(f'@bot needs the name of a game. Write @bot("{game_names()[0]}").')
    if str(game) not in game_names():
        raise unknown_game(str(game))
    if compiled and batch:
        raise InvalidOptionError("A bot cannot be both compiled and batch. Remove one of the two from @bot.")
    form: Form = "compiled" if compiled else "batch" if batch else "plain"

    return lambda function: declared(function, Declaration(str(game), form))


def declared(function: Any, declaration: Declaration) -> Any:
    if inspect.ismethod(function):  # it takes no attributes
        function = functools.update_wrapper(functools.partial(function), function)
    function._alea_bot = declaration
    return function


def declaration_of(candidate: object) -> Declaration | None:
    declaration = getattr(candidate, "_alea_bot", None) if callable(candidate) else None
    return declaration if isinstance(declaration, Declaration) else None


def function_behind(candidate: Callable[..., Any]) -> FunctionType | None:
    """What the author wrote with `def`: behind any decorator, partial, bound method or callable object."""
    inner = inspect.unwrap(candidate)
    if isinstance(inner, functools.partial):
        return function_behind(inner.func)
    if inspect.ismethod(inner):
        return function_behind(inner.__func__)
    function = inner if inspect.isfunction(inner) else type(inner).__call__
    return function if inspect.isfunction(function) else None
