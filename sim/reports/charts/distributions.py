"""A histogram of scores for each bot, stacked on one scale."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl
from plotly.graph_objects import Bar, Figure, Scatter
from plotly.subplots import make_subplots

from sim.estimate import Estimate
from sim.phrases import number, percent
from sim.reports.charts.base import DOTTED, finished, plain, ticks, whiskers


def distributions(
    bots: Sequence[Mapping[str, Any]], shares: pl.DataFrame, colours: Mapping[str, str], unit: str
) -> Figure:
    """`bots` are rows of a leaderboard, and `shares` is as `Results.score_distribution` gives it."""
    shares = shares.filter(pl.col("bot").is_in([bot["bot"] for bot in bots]))
    top = max(shares["high"]) * 1.16
    figure = make_subplots(len(bots), 1, shared_xaxes=True, vertical_spacing=0.26 / len(bots))
    labels = ticks([bot["bot"] for bot in bots])
    for row, (bot, label) in enumerate(zip(bots, labels, strict=True), 1):
        name, at = bot["bot"], {"row": row, "col": 1}
        figure.add_trace(_bars(shares.filter(pl.col("bot") == name), colours[name], unit), **at)
        figure.add_trace(_mean_mark(bot, top), **at)
        corner = {"x": 0, "y": 1, "xref": "x domain", "yref": "y domain", "yanchor": "bottom"}
        figure.add_annotation(text=f"<b>{label}</b>", showarrow=False, font_size=14, **corner, **at)
    scores = shares["score"].to_list()
    figure.update_yaxes(range=[0, top], tickformat=".0%", nticks=3)
    figure.update_xaxes(tickformat="d", dtick=1 if max(scores) - min(scores) < 12 else None)
    figure.update_xaxes(title=f"{unit.capitalize()} at the end of a game", row=len(bots), col=1)
    return finished(figure, 80 + 105 * max(len(bots), 2), top=26, bargap=0.12)


def _mean_mark(bot: Mapping[str, Any], top: float) -> Scatter:
    mean = number(Estimate.of(bot, "mean_score"), 2)
    return Scatter(
        x=[bot["mean_score"]] * 2,
        y=[0, top * 0.94],
        mode="lines+markers",
        line=DOTTED,
        marker={"symbol": "triangle-down", "size": [0, 10], "opacity": 1, "line_width": 0},
        hovertext=f"mean {mean}",
        hoverinfo="text",
    )


def _bars(shares: pl.DataFrame, colour: str, unit: str) -> Bar:
    rows = shares.to_dicts()
    return Bar(
        x=[row["score"] for row in rows],
        y=[row["value"] for row in rows],
        marker={"color": colour, "line_width": 0},
        error_y={**whiskers([Estimate.of(row) for row in rows]), "thickness": 1, "width": 0},
        hovertext=[
            f"<b>{plain(row['bot'])}</b>: {row['score']} {unit}<br>"
            f"{percent(Estimate.of(row))} of {row['count']:,} games"
            for row in rows
        ],
        hoverinfo="text",
    )
