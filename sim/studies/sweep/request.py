"""What a user can ask of a sweep."""

import math
from typing import Annotated, Any

from pydantic import BeforeValidator

from sim.tournament.requests import DEFAULT_GAMES, Games, RunRequest, option, parse_vary

PLAYERS = "players"
MOST_VARIANTS = 64


class SweepRequest(RunRequest):
    """A sweep shows what another rule, deck or table size changes."""

    vary: Annotated[dict[str, list[Any]], BeforeValidator(lambda vary: parse_vary(vary or {}))] = option(
        "pairs",
        "NAME=V1,V2",
        "A rule, `players` or a bot's parameter, and its values. The others are compared with the first. "
        f"Repeat it to make a grid of up to {MOST_VARIANTS} variants.",
        None,
    )
    like: str | None = option(
        "text",
        "SWEEP",
        "Take the variants of this stored sweep, as for other bots.",
        None,
        label="Variants of the sweep",
    )
    games: Games = option(
        "count", "N", "For each variant, as 50000, 1e6 or 1M.", DEFAULT_GAMES, label="Games for each variant"
    )

    @property
    def runs(self) -> int:
        return math.prod(map(len, self.vary.values()))
