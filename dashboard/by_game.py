"""A game's own board, controls and topics are in modules that are named after its package."""

import importlib.util
from typing import Any

from sim.for_pages.games import Game


def own_module(package: str, game: Game) -> Any | None:
    name = f"{package}.{game.package.rpartition('.')[2]}"
    return importlib.import_module(name) if importlib.util.find_spec(name) else None
