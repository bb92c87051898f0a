"""The `@bot` decorator."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

from sim.errors import AleaError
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
        raise AleaError(f'@bot needs the name of a game: write @bot("{game_names()[0]}").')
    if str(game) not in game_names():
        raise unknown_game(str(game))
    if compiled and batch:
        raise AleaError("A bot is either compiled or batch: drop one of the two from @bot.")
    form: Form = "compiled" if compiled else "batch" if batch else "plain"

    def declare(function: Function) -> Function:
        function._alea_bot = Declaration(str(game), form)  # type: ignore[attr-defined]
        return function

    return declare


def declaration_of(candidate: object) -> Declaration | None:
    declaration = getattr(candidate, "_alea_bot", None) if callable(candidate) else None
    return declaration if isinstance(declaration, Declaration) else None
