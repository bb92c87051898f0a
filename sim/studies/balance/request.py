"""What a user can ask of a study of balance."""

from sim.tournament.requests import Bots, Games, LikeRequest, RunRequest, option

USUAL_GAMES = 50_000


class BalanceRequest(LikeRequest, RunRequest):
    """A report card says whether a game is fair. A strong bot plays, and a second checks the findings."""

    games: Games = option(
        "count", "N", "For the strongest bot. A slow second bot plays fewer.", USUAL_GAMES, label="Games"
    )
    bots: Bots | None = option("list", "A,B,C", "As for a run. Default: the game's strongest bot.", None)
