"""The games: one package each, found by its `game` module."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from sim.errors import unknown

if TYPE_CHECKING:
    from sim.engine.game import Game

__all__: list[str] = []

_PACKAGES = {"chip-trick": "sim.games.chip_trick", "216": "sim.games.dice216"}


def game_names() -> list[str]:
    return list(_PACKAGES)


def get_game(name: str) -> Game:
    if name not in _PACKAGES:
        raise unknown("game", name, _PACKAGES)
    game: Game = importlib.import_module(f"{_PACKAGES[name]}.game").GAME
    return game
