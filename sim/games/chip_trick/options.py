"""The rule options of 12 Chip Trick."""

from typing import Any, Literal

import numpy as np
from pydantic import Field, field_validator

from sim.engine.options import GameOptions
from sim.games.chip_trick.game import GAME
from sim.games.chip_trick.state import MOST_EVENTS, RED_FIRST


class Options(GameOptions):
    tiles_to_win: int = Field(default=3, ge=1, le=20, description="How many tiles win the game.")
    limit: int = Field(default=21, ge=0, le=100, description="The highest total that counts in full.")
    all_bust: Literal["highest", "lowest"] = Field(
        default="highest",
        description="When every total is over the limit, whether the highest or the lowest earns the tile.",
    )
    red_first: Literal["everyone", "winner", "nobody"] = Field(
        default="everyone", description="Who must take red chips before blue ones."
    )
    over_limit: Literal["bust", "halved"] = Field(
        default="bust",
        description="Whether a total over the limit is bust, or counts half, so that nobody is bust.",
    )

    @field_validator("all_bust", "red_first", "over_limit", mode="before")
    @classmethod
    def _in_any_letter_case(cls, value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value

    def record(self, players: int) -> np.ndarray:
        return GAME.rules_record(
            players,
            tiles_to_win=self.tiles_to_win,
            limit=self.limit,
            lowest_bust_wins=self.all_bust == "lowest",
            red_first=RED_FIRST.index(self.red_first),
            halved=self.over_limit == "halved",
        )

    def most_moves(self, players: int) -> int:
        return ((self.tiles_to_win - 1) * GAME.seats(players) + 1) * MOST_EVENTS
