"""What a user can ask of a duel."""

from typing import Annotated

from pydantic import Field

from sim.tournament.requests import HOW_TO_NAME_A_BOT, Bot, Games, PlayRequest, option


class DuelRequest(PlayRequest):
    """A duel plays two bots until it is clear which is better."""

    a: Bot = option("argument", "A", HOW_TO_NAME_A_BOT)
    b: Bot = option("argument", "B", "The bot to compare it with.")
    games: Games = option("count", "N", "Give up after this many games.", 1_000_000, label="Games, at most")
    precision: Annotated[float, Field(gt=0, allow_inf_nan=False)] = option(
        "number", "ELO", "The widest ± that may end the duel.", 10.0, label="Precision, ± Elo"
    )
