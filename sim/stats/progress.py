"""How ratings settled as games were added, and what strength costs in thinking time."""

import math
from collections.abc import Collection, Sequence

import polars as pl

from sim.stats.ratings import FEW_DEALS, rate_lineups

_MOST_STAGES = 7  # before the whole run
_COLUMNS = ("bot", "elo", "elo_low", "elo_high", "rank_low", "games", "deals")


def rating_history(
    lineups: pl.DataFrame, names: Sequence[str], excluded: Collection[int], final: pl.DataFrame
) -> pl.DataFrame:
    """The leaderboard at each stage, oldest first, with the run's games until then as `played`.

    A stage is the end of an era, and the last is `final`, the whole run's leaderboard.
    """
    eras = lineups.group_by("era").agg(pl.col("games", "deals").sum()).sort("era")
    eras, total = eras.with_columns(pl.col("games", "deals").cum_sum()), int(eras["games"].sum())
    # With fewer deals a rating is mostly noise, and would set the chart's scale.
    enough = pl.col("deals") >= FEW_DEALS * len(names) / lineups.select("^bot_.*$").width
    earlier = eras.filter(enough, pl.col("games") < 0.9 * total)
    stride = max(1, math.ceil(len(earlier) / _MOST_STAGES))
    boards = [
        (games, rate_lineups(lineups.filter(pl.col("era") <= era), names, excluded))
        for era, games in earlier.gather_every(stride).select("era", "games").iter_rows()
    ]
    return pl.concat(
        board.select(*_COLUMNS, played=pl.lit(games, pl.Int64)) for games, board in [*boards, (total, final)]
    )


def order_stands_since(history: pl.DataFrame, best: int) -> int:
    """The games of the earliest stage since which the `best` ranked bots have stood in their final order."""
    ranked = history.filter(pl.col("rank_low").is_not_null())
    stages = ranked.group_by("played", maintain_order=True).agg(pl.col("bot").head(best)).rows()
    since, final = stages.pop()
    while stages and stages[-1][1] == final:
        since = stages.pop()[0]
    return int(since)


def by_thinking_time(leaderboard: pl.DataFrame) -> pl.DataFrame:
    """The rated bots that were timed, quickest first. `is_frontier` where no quicker bot is rated higher."""
    timed = leaderboard.filter(pl.col("elo").is_not_null(), pl.col("seconds_a_decision") > 0)
    return timed.sort("seconds_a_decision", "bot").with_columns(
        is_frontier=pl.col("elo") == pl.col("elo").cum_max()
    )
