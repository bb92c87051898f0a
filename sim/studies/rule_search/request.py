"""What a user can ask of a search for rules."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from sim.tournament.requests import Bots, Games, LikeRequest, PlayRequest, Switch, option, parse_vary

ANY = "any"
RUNS = 16  # about how many times a search plays its `games`


class RuleSearchRequest(LikeRequest, PlayRequest):
    """A search tries many sets of rules, and tests the few that come nearest to your goals on new deals."""

    even_seats: Switch = option(
        "switch", "", "Goal: no seat wins 4 percentage points more than another.", False, label="Even seats"
    )
    fewer_shared_wins: Switch = option(
        "switch", "", "Goal: at most half as many shared wins as now.", False, label="Fewer shared wins"
    )
    rounds: str | None = option(
        "text",
        "LOW-HIGH",
        "Goal: the rounds in an average game, such as 6-8.",
        None,
        label="Rounds in a game",
    )
    solo_wins: str | None = option(
        "text",
        "PERCENT",
        "Goal: how often one player beats the house, such as 50 or 40-60.",
        None,
        label="Solo wins, %",
    )
    vary: Annotated[dict[str, list[Any]], BeforeValidator(lambda vary: parse_vary(vary or {}))] = option(
        "pairs",
        "NAME=VALUES",
        f"A rule that may change: a range as 15-30, a list, or `{ANY}`. Repeat it for several rules. "
        "Default: every rule that is a number or a choice.",
        None,
    )
    games: Games = option(
        "count",
        "N",
        f"For each final test. The whole search plays about {RUNS} times as many.",
        30_000,
        label="Games for each final test",
    )
    bots: Bots | None = option("list", "A,B,C", "As for a run. Default: the game's strongest bot.", None)

    @property
    def runs(self) -> int:
        return RUNS
