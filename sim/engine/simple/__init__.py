"""A whole game from three plain functions. `alea new-game` writes one; see docs/own-game.md."""

from sim.engine.simple.building import simple_game
from sim.engine.simple.columns import PER_SEAT
from sim.engine.simple.luck import pick, shuffle
from sim.engine.simple.numbers import option

__all__ = ["PER_SEAT", "option", "pick", "shuffle", "simple_game"]
