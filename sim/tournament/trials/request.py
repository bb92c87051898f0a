"""What a user can ask of any study that tries variants of one bot."""

from sim.tournament.requests import HOW_TO_NAME_A_BOT, Bot, Bots, GameName, Games, PlayRequest, option

MOST_RIVALS = 30


class TrialRequest(PlayRequest):
    bot: Bot = option("argument", "BOT", HOW_TO_NAME_A_BOT)
    against: Bots | None = option(
        "list",
        "A,B",
        f"Up to {MOST_RIVALS} bots that take the other seats. Default: the two best quick built-in bots.",
        None,
    )
    game: GameName | None = option("text", "GAME", "For a name that bots of several games have.", None)  # type: ignore[assignment]
    games: Games | None = option(  # type: ignore[assignment]
        "count",
        "N",
        "The most to play in all, as 50000 or 1M. Default: many, but fewer for a slow bot.",
        None,
    )
