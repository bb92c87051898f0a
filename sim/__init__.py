"""Alea: seeded tournaments between board-game bots.

The public interface is `__all__` here and in `sim.games.chip_trick` and `sim.games.dice216`.
Every other name is private and may change.
"""

from sim.declare import bot
from sim.engine.rng import Rng
from sim.errors import AleaError

__all__ = ["AleaError", "Rng", "bot"]
