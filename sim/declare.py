"""The `@bot` decorator."""

import functools
import inspect
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any, Literal, NamedTuple, TypeVar

from sim.errors import InvalidOptionError
from sim.games import game_names, unknown_game
from sim.parameters import Parameter, parameters_in

Form = Literal["plain", "compiled", "batch", "class"]
Function = TypeVar("Function", bound=Callable[..., Any])


class Declaration(NamedTuple):
    game: str
    form: Form


def bot(
    game: str,
    *,
    compiled: bool = False,
    batch: bool = False,
    tune: Mapping[str, tuple[float, float]] | None = None,
) -> Callable[[Function], Function]:
    """Declare a function of `(view, rng)` as a bot for `game`; the bot's name is the function's.

    The function comes back unchanged, so a test can call it. `compiled=True` plays it through
    numba; `batch=True` hands it an array of views and takes an array of moves. `tune` gives the
    lowest and highest value of each further argument that `tune_bot` may change.

    On a class, it makes a bot with a memory: each game and seat gets an instance of its own.
    """
    if callable(game):
        raise InvalidOptionError(f'@bot needs the name of a game. Write @bot("{game_names()[0]}").')
    if str(game) not in game_names():
        raise unknown_game(str(game))
    if compiled and batch:
        raise InvalidOptionError("A bot cannot be both compiled and batch. Remove one of the two from @bot.")
    if not isinstance(tune, Mapping | None):
        raise InvalidOptionError('tune needs a range for each name. Write it as tune={"fear": (0.0, 10.0)}.')
    form: Form = "compiled" if compiled else "batch" if batch else "plain"

    def declare(function: Any) -> Any:
        is_class = inspect.isclass(function) and any("__call__" in vars(base) for base in function.__mro__)
        if is_class and form != "plain":
            raise InvalidOptionError(f"A class cannot be a {form} bot. Remove {form}=True from @bot.")
        function = declared(function, Declaration(str(game), "class" if is_class else form))
        function._alea_tune = dict(tune or {})
        parameters_of(function)  # so that a bad range is told at its own line
        return function

    return declare


def declared(function: Any, declaration: Declaration) -> Any:
    if inspect.ismethod(function):  # it takes no attributes
        function = functools.update_wrapper(functools.partial(function), function)
    function._alea_bot = declaration
    return function


def declaration_of(candidate: object) -> Declaration | None:
    declaration = getattr(candidate, "_alea_bot", None) if callable(candidate) else None
    if not isinstance(declaration, Declaration):
        return None
    # The instances and subclasses of a class bot inherit its mark, but are no bots.
    is_inherited = declaration.form == "class" and "_alea_bot" not in getattr(candidate, "__dict__", ())
    return None if is_inherited else declaration


def parameters_of(candidate: Callable[..., Any]) -> dict[str, Parameter]:
    return parameters_in(candidate, getattr(candidate, "_alea_tune", {}))


def function_behind(candidate: Callable[..., Any]) -> FunctionType | None:
    """What the author wrote with `def`: behind any decorator, partial, method, class or callable object."""
    inner = inspect.unwrap(candidate)
    if isinstance(inner, functools.partial):
        return function_behind(inner.func)
    if inspect.ismethod(inner):
        return function_behind(inner.__func__)
    kind = inner if inspect.isclass(inner) else type(inner)
    function = inner if inspect.isfunction(inner) else inspect.unwrap(kind.__call__)
    return function if inspect.isfunction(function) else None
