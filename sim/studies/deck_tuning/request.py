"""What a user can ask of a deck's tuning."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from sim.tournament.requests import Bots, Games, LikeRequest, PlayRequest, option

GAME = "216"
STEPS = 8
MEASUREMENTS = STEPS + 2  # with the confirmation, before and after


class TuningRequest(LikeRequest, PlayRequest):
    """A tuning proposes card points, so that harder cards give more and every card is worth trying for."""

    game: str = option("argument", "GAME", f"{GAME}, which has cards.")
    games: Games = option(
        "count", "N", "For each of the ten measurements.", 20_000, label="Games for each measurement"
    )
    bots: Bots | None = option("list", "A,B,C", "As for a run. Default: expert.", None)
    deck: Any = option("text", "FILE", "The deck to tune. Default: stand-in.", None)
    points: str | None = option(
        "text",
        "LOW-HIGH",
        "The range of the new points, such as 3-20. Default: from 1 to twice the deck's highest.",
        None,
        label="Range of points",
    )
    locks: Annotated[tuple[str, ...], BeforeValidator(lambda locks: locks or ())] = option(
        "list",
        "CARD",
        "A card that keeps its points: a name, a row, or rows as 2-13.",
        None,
        label="Locked cards",
    )

    @property
    def runs(self) -> int:
        return MEASUREMENTS
