"""The rule options of 12 Chip Trick."""

from typing import Any, Literal

import numpy as np
from pydantic import Field, field_validator

from sim.engine.options import GameOptions
from sim.games.chip_trick.game import GAME
from sim.games.chip_trick.state import MOST_EVENTS, RED_FIRST, RULES


class Options(GameOptions):
    tiles_to_win: int = Field(default=3, ge=1, le=20, description="How many tiles win the game.")
    limit: int = Field(default=21, ge=0, le=100, description="The highest total that is not bust.")
    all_bust: Literal["highest", "lowest"] = Field(
        default="highest", description="Which total earns the tile when all players are bust."
    )
    red_first: Literal["everyone", "winner", "nobody"] = Field(
        default="everyone", description="Who must take red chips before blue ones."
    )

    @field_validator("all_bust", "red_first", mode="before")
    @classmethod
    def _in_any_letter_case(cls, value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value

    def record(self, players: int) -> np.ndarray:
        GAME.check_players(players)
        options = (self.tiles_to_win, self.limit, self.all_bust == "lowest", RED_FIRST.index(self.red_first))
        return np.array([(players, GAME.seats(players), *options)], RULES)

    def most_moves(self, players: int) -> int:
        return ((self.tiles_to_win - 1) * GAME.seats(players) + 1) * MOST_EVENTS
