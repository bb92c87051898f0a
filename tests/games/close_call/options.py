"""The rule options of Close Call."""

from pydantic import Field

from sim.engine.options import GameOptions

from .game import GAME
from .rules import MOST_ROUNDS


class Options(GameOptions):
    rounds: int = Field(default=5, ge=1, le=MOST_ROUNDS)
    head_start: int = Field(default=0, ge=0, le=9)  # the points with which the last seat begins

    def record(self, players):
        return GAME.rules_record(players, **dict(self))

    def most_moves(self, players):
        return self.rounds * players
