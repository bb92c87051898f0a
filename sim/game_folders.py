"""Where the games are: in `sim/games`, and in the folders that `ALEA_GAMES` names. This imports no game."""

# Folders are strings here, since pathlib would add a third to the time of `import sim`.
# ruff: noqa: PTH111, PTH112, PTH113, PTH118, PTH119, PTH120, PTH208

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sim.errors import InvalidOptionError, NameTakenError, Option

if TYPE_CHECKING:
    from pathlib import Path

VARIABLE = "ALEA_GAMES"
_SHIPPED = os.path.join(os.path.dirname(os.path.realpath(__file__)), "games")
_NAMES = {"dice216": "216"}  # a package's name cannot start with a digit
FOLDER_NAME = "[a-z][a-z0-9_-]{0,29}"
_MARKS = ("__init__.py", "game.py")


def package_of(folder: str) -> str:
    return f"sim.games.{os.path.basename(folder).replace('-', '_')}"


def all_games() -> dict[str, str]:
    """Each game's folder by the game's name, Alea's own first."""
    return shipped_games() | named_games()


def named_games() -> dict[str, str]:
    return _named(os.environ.get(VARIABLE, ""))


def game_in(entry: str) -> tuple[str, str]:
    """The name of the game in a folder that a user gave, and the folder's whole path."""
    folder = os.path.realpath(os.path.expanduser(entry))
    _check(
        folder,
        f"You named {entry!r}",
        "Name the folder that holds game.py, or make one with `alea new-game`.",
    )
    if shipped_games().get(name := name_of(folder), folder) != folder:
        raise NameTakenError(f"Alea has a game called {name} already. Rename the folder {entry!r}.")
    return name, folder


def for_children() -> dict[str, str]:
    """The variable, made to mean the same from another working folder."""
    return {VARIABLE: os.pathsep.join(named.values())} if (named := named_games()) else {}


def sources(folder: Path) -> Iterator[Path]:
    """A game's code and tables, in a fixed order: those beside `game.py`, in `bots` and in subpackages."""
    for path in sorted(folder.glob("[!.]*")):
        if path.name == "bots" or (path / "__init__.py").is_file():
            yield from sources(path)
        elif path.suffix in (".py", ".csv") and not path.name.startswith("test_"):
            yield path


def check_outside_games(store: Path) -> None:
    for name, folder in named_games().items():
        if store.resolve().is_relative_to(folder):
            raise InvalidOptionError(
                f"The store {store} is in the folder of the game {name}, where any bot could read its "
                "seeds. Name another with ",
                Option("results"),
                ".",
            )


def name_of(folder: str) -> str:
    name = os.path.basename(folder)
    return _NAMES.get(name, name.replace("_", "-"))


@functools.cache
def shipped_games() -> dict[str, str]:
    folders = (os.path.join(_SHIPPED, name) for name in sorted(os.listdir(_SHIPPED)))
    return {name_of(folder): folder for folder in folders if os.path.isfile(os.path.join(folder, "game.py"))}


@functools.cache
def _named(value: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for entry in filter(str.strip, value.split(os.pathsep)):
        folder = os.path.realpath(os.path.expanduser(entry))
        fix = f"List the folder of each game itself, with {os.pathsep!r} between two."
        _check(folder, f"{VARIABLE} names {entry!r}", fix)
        name = name_of(folder)
        if (other := shipped_games().get(name) or found.setdefault(name, folder)) != folder:
            raise NameTakenError(
                f"{VARIABLE} names {folder}, but the game {name} is already in {other}. Rename the folder."
            )
    return found


def _check(folder: str, named: str, fix: str) -> None:
    for mark in _MARKS:
        if not os.path.isfile(os.path.join(folder, mark)):
            cause = f"has no {mark}" if os.path.isdir(folder) else "is not a folder"
            raise InvalidOptionError(f"{named}, which {cause}. {fix}")
    if not re.fullmatch(FOLDER_NAME, os.path.basename(folder)):
        raise InvalidOptionError(
            f"{named}, but a game is named after its folder: up to 30 small letters, "
            "digits and underscores, starting with a letter. Rename the folder."
        )
