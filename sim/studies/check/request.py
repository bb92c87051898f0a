"""What a user can ask of a check."""

from typing import NamedTuple

from sim.engine.options import GameOptions
from sim.tournament.requests import HOW_TO_NAME_A_BOT, Bots, GameName, TimedRequest, option


class Table(NamedTuple):
    players: int
    options: GameOptions
    contest: str = ""  # that will be played like this, so that a fault here fails the check


class CheckRequest(TimedRequest):
    """A check tries bots at every table size, and shows their faults and their speed."""

    bot: Bots = option("arguments", "BOT...", f"{HOW_TO_NAME_A_BOT} Or a folder of entries, or `all`.")
    game: GameName | None = option("text", "GAME", "Only bots for this game.", None)
