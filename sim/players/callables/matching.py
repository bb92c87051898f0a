"""Finds the file of a bot that is given as a function, and makes sure that the file holds the same bot."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sim.declare import function_behind
from sim.errors import BotLoadError
from sim.phrases import listed
from sim.players.bundle import Bundle
from sim.players.callables.fingerprints import Fingerprints
from sim.players.discovery import fingerprints_in
from sim.players.limits import Limits
from sim.store.bot_files import ENTRY

_WHY = "A run or a sweep keeps a copy of each bot's file, and plays that copy."
_OR_IN_MEMORY = "Or use sim.duel or sim.check, which play a bot as it is in memory."
_OR_PARAMETER = "Or make it an argument with a default, and set it with functools.partial."
_MOST_NAMED = 5


def file_of(bot: Callable[..., Any], name: str) -> tuple[Path, str]:
    """The file or folder that holds the bot, and its name there."""
    function = function_behind(bot)
    if function is None or not (path := Path(function.__code__.co_filename)).is_file():
        raise BotLoadError(f"{name} is not in a file. {_WHY} Save it in a .py file. {_OR_IN_MEMORY}")
    is_defined = inspect.isfunction(inspect.unwrap(bot)) or inspect.isclass(bot)
    if is_defined and "<locals>" in bot.__qualname__:
        raise BotLoadError(
            f"{name} was made inside another function (it is a closure), so {path.name} does not hold its "
            f"values. {_WHY} Write it and its values at the top level of a .py file. {_OR_IN_MEMORY}"
        )
    if not (is_defined and name == bot.__name__):
        names = [held_as for held_as, value in function.__globals__.items() if value is bot]
        if not names:
            raise BotLoadError(
                f"{name} was put together in memory, so {path.name} does not hold its values. {_WHY} "
                f"Write it and its values at the top level of a .py file. {_OR_IN_MEMORY}"
            )
        name = names[0]
    return path.parent if path.name == ENTRY else path, name


def mismatch(
    bot: Callable[..., Any], name: str, path: Path, bundle: Bundle, limits: Limits
) -> BotLoadError | None:
    """How the bot differs from the one in the bundle, which was read from `path`."""
    if (in_file := fingerprints_in(bundle, name, limits)) is None:
        return None
    files = {path / file for file in bundle.files} if bundle.entry == ENTRY else {path}
    in_memory = Fingerprints(bot, name, lambda file: Path(file) in files, in_file.state)
    if edited := _differing(in_memory.code, in_file.code):
        return BotLoadError(
            f"{name} no longer matches {path.name}: the code of {_listed(edited)} in memory is not the code "
            f"in the file. {_WHY} To play the file, import it again (importlib.reload) and pass the new "
            f"function, or pass the file's path. {_OR_IN_MEMORY}"
        )
    changed = _differing(in_memory.values, in_file.values)
    # The file does not fix a value that differs with each import, such as the time or the file's own path.
    if changed and (again := fingerprints_in(bundle, name, limits)):
        changed = [label for label in changed if again.values.get(label) == in_file.values[label]]
    if changed:
        return BotLoadError(
            f"{name} no longer matches {path.name}: the value of {_listed(changed)} in memory is not the "
            f"value in the file. {_WHY} Change the value in the file, and import it again. {_OR_PARAMETER} "
            f"{_OR_IN_MEMORY}"
        )
    return None


def _differing(ours: dict[str, str], theirs: dict[str, str]) -> list[str]:
    return [label for label, digest in ours.items() if theirs.get(label, digest) != digest]


def _listed(labels: list[str]) -> str:
    return listed([f"`{label}`" for label in labels], _MOST_NAMED)
