"""Mistakes in a designer's own game, told by their line and their cause."""

import contextlib
import linecache
import os
import traceback
from collections.abc import Iterator

from sim.errors import AleaError
from sim.game_folders import named_games


class GameCodeError(AleaError):
    """A game's own code cannot be imported or compiled, or it raised."""


def is_in_named_game(file: str) -> bool:
    return any(os.path.realpath(file).startswith(folder + os.sep) for folder in named_games().values())


def at_line(file: str, line: int, cause: str) -> GameCodeError:
    near = os.path.relpath(file)
    place = f"{os.path.realpath(file) if near.startswith(os.pardir) else near}, line {line}"
    end = "" if cause.endswith((".", "?")) else "."
    return GameCodeError(f"{place}: {cause}{end}\n    {linecache.getline(file, line).strip()}")


@contextlib.contextmanager
def told_by_line() -> Iterator[None]:
    """An error that passes through no line of a named game is Alea's own, and is left as it is."""
    try:
        yield
    except GameCodeError:
        raise
    except Exception as error:
        places = [(frame.filename, frame.lineno or 0) for frame in traceback.extract_tb(error.__traceback__)]
        cause = str(error) if isinstance(error, AleaError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 0))
            cause = f"SyntaxError: {error.msg}"
        if isinstance(error, AttributeError) and error.name:
            cause = f"there is no `{error.name}` here. Check its spelling, or declare it"
        if own := [place for place in places if is_in_named_game(place[0])]:
            raise at_line(*own[-1], cause) from None
        raise
