"""The games: one package each, found by its `game` module. docs/adding-a-game.md says what one holds."""

from __future__ import annotations

import importlib.util
import os
import sys
from typing import TYPE_CHECKING

from sim.errors import AleaError, UnknownNameError, unknown
from sim.game_errors import told_by_line
from sim.game_folders import VARIABLE, all_games, named_games, package_of

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

    from sim.engine.game import Game

__all__: list[str] = []


def game_names() -> list[str]:
    return list(all_games())


def unknown_game(name: str) -> UnknownNameError:
    hint = f" For another, name its folder in {VARIABLE}."
    return UnknownNameError(unknown("game", name, all_games()), hint)


def get_game(name: str) -> Game:
    folders = all_games()
    if name not in folders:
        raise unknown_game(name)
    with told_by_line():
        module = importlib.import_module(f"{package_of(folders[name])}.game")
    game: Game | None = getattr(module, "GAME", None)
    if game is None or game.name != name:
        raise AleaError(
            f"game.py in {folders[name]} must set GAME = Game(name={name!r}, ...), "
            "since a game is named after its folder."
        )
    return game


def stored_game(name: str) -> Game:
    """The game of a stored run."""
    if name not in all_games():
        raise UnknownNameError(
            f"This run is of the game {name!r}, which is missing. Name its folder in {VARIABLE}."
        )
    return get_game(name)


class _NamedGames:
    """Imports a named game as if its folder were here, without opening the folder around it."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.rpartition(".")[0] == __name__:
            for folder in named_games().values():
                if package_of(folder) == name:
                    return importlib.util.spec_from_file_location(name, f"{folder}{os.sep}__init__.py")
        return None


sys.meta_path.insert(0, _NamedGames)
