"""A run's main charts, for the pages and for `Run.plot`. Each is None where the run has nothing to draw."""

from collections.abc import Sequence

import polars as pl
from plotly.graph_objects import Figure

from sim.errors import InvalidOptionError, unknown
from sim.estimate import Estimate
from sim.phrases import number, percent
from sim.reports import seats as seats_report
from sim.reports.charts.colours import GREY, SEAT, bot_colours
from sim.reports.charts.distributions import distributions
from sim.reports.charts.heat_map import heat_map
from sim.reports.charts.intervals import Interval, interval_chart
from sim.reports.charts.ratings import settling_chart, thinking_chart
from sim.stats.progress import by_thinking_time
from sim.stats.ratings import CENTRE
from sim.tournament.results import Results

MOST_DRAWN = 20


def ranking(results: Results, bots: Sequence[str]) -> Figure | None:
    colours, rated = bot_colours(results.names), _of(results.leaderboard, bots).drop_nulls("elo").to_dicts()
    rows = [Interval(bot["bot"], number(Estimate.of(bot, "elo")), colours[bot["bot"]]) for bot in rated]
    return interval_chart(rows, "Elo", reference=CENTRE) if rows and len(results.names) > 1 else None


def settling_rows(results: Results, bots: Sequence[str]) -> pl.DataFrame:
    return _of(results.rating_history, bots).drop_nulls(["elo_low", "elo_high"])


def settling(results: Results, bots: Sequence[str]) -> Figure | None:
    rows = settling_rows(results, bots)
    return settling_chart(rows, bot_colours(results.names)) if rows["played"].n_unique() > 1 else None


def thinking_time(results: Results, bots: Sequence[str]) -> Figure | None:
    rows = _of(by_thinking_time(results.leaderboard), bots)
    return thinking_chart(rows, bot_colours(results.names)) if len(rows) > 1 else None


def head_to_head(results: Results, bots: Sequence[str]) -> Figure | None:
    pairs = _of(results.matchups, bots).filter(pl.col("rival").is_in(bots))
    return heat_map(bots, pairs) if len(pairs) else None


def scores(results: Results, bots: Sequence[str]) -> Figure | None:
    rows, colours = _of(results.leaderboard, bots).to_dicts(), bot_colours(results.names)
    shares, unit = results.score_distribution(), results.game.score_name
    return distributions(rows, shares, colours, unit) if rows else None


def even_share(results: Results) -> float | None:
    """The house plays by rules of its own, so beside it no share is the even one."""
    players = results.manifest.players
    return 100 / players if 1 < players == results.seat_count else None


def seats(results: Results, _: Sequence[str] = ()) -> Figure:
    shares = [
        Interval(
            seats_report.name(results, row["seat"]),
            percent(Estimate.of(row, "win_share")),
            SEAT if row["seat"] < results.manifest.players else GREY,
        )
        for row in results.seats().to_dicts()
    ]
    return interval_chart(shares, "Share of the wins", even_share(results))


def _of(rows: pl.DataFrame, bots: Sequence[str]) -> pl.DataFrame:
    return rows.filter(pl.col("bot").is_in(list(bots)))


_CHARTS = {
    chart.__name__.replace("_", "-"): chart
    for chart in (ranking, settling, thinking_time, head_to_head, scores, seats)
}


def named_chart(results: Results, name: str, bots: Sequence[str] | None) -> Figure:
    """With a look of its own: outside the dashboard, nothing else gives it one."""
    if name not in _CHARTS:
        raise unknown("chart", str(name), _CHARTS)
    played = results.leaderboard.filter(pl.col("games") > 0)["bot"].to_list()
    if strangers := [bot for bot in bots or () if bot not in played]:
        raise unknown("bot", str(strangers[0]), played)
    drawn = [bot for bot in played if bot in bots] if bots else played[:MOST_DRAWN]
    figure = _CHARTS[name](results, drawn) if played else None
    if figure is None:
        raise InvalidOptionError(
            f"The run {results.name!r} has too few bots or games for the chart {name!r}."
        )
    return figure.update_layout(template="plotly_white")
