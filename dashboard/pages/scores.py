"""How do the bots' games end?"""

from typing import Any

import polars as pl

from dashboard import parts
from dashboard.charts.distributions import distributions
from dashboard.choices import bot_cells, bots_with_games, choose_bots
from dashboard.page import RunPage
from dashboard.theme import bot_colours
from sim.tournament.results import Results


def show(results: Results) -> None:
    unit, colours = results.game.score_name, bot_colours(results.names)
    bots, shares = bots_with_games(results), results.score_distribution()
    parts.answer(_verdict(bots, unit))
    parts.chart(distributions(choose_bots(results), shares, colours, unit))
    parts.caption(
        "The share of each bot's games that ended on each score, all on one scale. "
        "Whiskers are 95% intervals, and the arrowhead marks the mean."
    )
    seen = dict(shares.group_by("bot").agg(pl.col("score")).iter_rows())
    cells = bot_cells(results)
    parts.table(
        ["Bot", f">Mean {unit}", ">Lowest", ">Highest", ">Games", ">Deals"],
        [
            [
                cells[bot["bot"]],
                parts.estimate(bot, "mean_score", 2),
                str(min(seen[bot["bot"]])),
                str(max(seen[bot["bot"]])),
                f"{bot['games']:,}",
                f"{bot['deals']:,}",
            ]
            for bot in bots
        ],
    )


def _verdict(bots: list[dict[str, Any]], unit: str) -> str:
    by_score = sorted(bots, key=lambda bot: -bot["mean_score"])
    high, low = by_score[0], by_score[-1]
    most, least = (parts.estimate(bot, "mean_score", 2) for bot in (high, low))
    if high is low:
        return f"{high['bot']} averages {most} {unit} a game ({high['games']:,} games)."
    sample = f"{high['games']:,} and {low['games']:,} games"
    if high["games"] == low["games"]:
        sample = f"{high['games']:,} games each"
    return (
        f"Mean scores run from {most} {unit} for {high['bot']} down to {least} for {low['bot']} ({sample})."
    )


PAGE = RunPage("Scores", "scores", 30, show)
