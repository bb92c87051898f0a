"""Each bot's share of wins against each other bot."""

from collections.abc import Callable, Sequence
from typing import Any

import polars as pl
from plotly.graph_objects import Figure, Heatmap

from dashboard.charts.base import finished, plain, tick
from dashboard.theme import LOSING_TO_WINNING
from sim.tournament.report import with_margin


def heat_map(names: Sequence[str], pairs: pl.DataFrame) -> Figure:
    """`pairs` is as `Results.head_to_head` gives it."""
    found = {(pair["bot"], pair["rival"]): pair for pair in pairs.to_dicts()}

    def grid(cell: Callable[[dict[str, Any]], object], blank: object) -> list[list[object]]:
        return [[cell(found[a, b]) if (a, b) in found else blank for b in names] for a in names]

    cells = Heatmap(
        z=grid(lambda pair: pair["value"], None),
        text=grid(lambda pair: f"{pair['value'] * 100:.0f}", ""),
        hovertext=grid(_described, ""),
        hoverinfo="text",
        hoverongaps=False,
        texttemplate="%{text}",
        textfont_size=14 if len(names) <= 7 else None,
        colorscale=LOSING_TO_WINNING,
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=3,
        ygap=3,
    )
    axis = {
        "tickvals": list(range(len(names))),
        "ticktext": [tick(name) for name in names],
        "tickfont_size": 13,
        "showgrid": False,
    }
    figure = Figure(cells)
    figure.update_layout(
        plot_bgcolor="rgba(138,144,154,0.08)",
        xaxis={**axis, "side": "top", "title": "against"},
        yaxis={**axis, "autorange": "reversed"},
    )
    return finished(figure, 90 + len(names) * (54 if len(names) <= 7 else 36))


def _described(pair: dict[str, Any]) -> str:
    share = with_margin(pair["value"], pair["low"], pair["high"], 1, 100)
    return (
        f"<b>{plain(pair['bot'])}</b> against {plain(pair['rival'])}<br>"
        f"{share}% of {pair['count']:,.0f} wins<br>{pair['deals']:,} deals"
    )
