"""How do the bots' games end?"""

from typing import Any

import polars as pl

from dashboard import parts
from dashboard.choices import bot_cells, bots_with_games, choose_bots
from dashboard.page import RunPage
from sim.for_pages.charts import of_run
from sim.for_pages.common import Estimate, Verdict, counted, number
from sim.for_pages.results import Results


def show(results: Results) -> None:
    unit = results.game.score_name
    bots, shares = bots_with_games(results), results.score_distribution()
    parts.answer(_verdict(bots, unit))
    parts.chart(of_run.scores(results, choose_bots(results)))
    parts.caption(
        "The share of each bot's games that ended on each score, all on one scale. "
        "The thin line on a bar shows how uncertain it is, and the arrowhead marks the average."
    )
    seen = dict(shares.group_by("bot").agg(pl.col("score")).iter_rows())
    cells = bot_cells(results)
    rows: list[list[parts.Cell]] = []
    for bot in bots:
        scores, mean = seen[bot["bot"]], number(Estimate.of(bot, "mean_score"), 2)
        rows.append([cells[bot["bot"]], mean, min(scores), max(scores), bot["games"], bot["deals"]])
    parts.table(["Bot", f">Mean {unit}", ">Lowest", ">Highest", ">Games", ">Deals"], rows)


def _verdict(bots: list[dict[str, Any]], unit: str) -> Verdict:
    by_score = sorted(bots, key=lambda bot: -bot["mean_score"])
    high, low = by_score[0], by_score[-1]
    most, least = (number(Estimate.of(bot, "mean_score"), 2, f" {unit}") for bot in (high, low))
    games = counted(high["games"], "game")
    if high is low:
        return Verdict(f"{high['bot']} scores {most} in an average game", sample=games)
    return Verdict(
        f"{high['bot']} has the highest average score, {most}",
        f"{low['bot']} has the lowest, {least}",
        f"{games} each" if high["games"] == low["games"] else f"{high['games']:,} and {low['games']:,} games",
    )


PAGE = RunPage("Scores", "scores", 30, show)
