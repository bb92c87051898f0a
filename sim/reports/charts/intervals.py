"""Estimates as dots with their intervals, one a row."""

from collections.abc import Sequence
from typing import NamedTuple

from plotly.graph_objects import Bar, Figure, Scatter

from sim.phrases import Quantity, counted
from sim.reports.charts.base import DOTTED, finished, plain, tick

_LONGEST_BESIDE = 9


class Interval(NamedTuple):
    name: str
    shown: Quantity
    colour: str
    occasion: str = "game"  # what its sample counts


def interval_chart(rows: Sequence[Interval], title: str, reference: float | None = None) -> Figure:
    """An open bound runs to the edge, and ends in an arrowhead."""
    known = [x for row in rows for x in (*row.shown.estimate[:3], reference) if x is not None]
    pad = (max(known) - min(known)) * 0.12 or 0.05 * (abs(known[0]) or 1)
    left, right = min(known) - pad, max(known) + pad
    figure = Figure()
    for place, row in enumerate(rows):
        figure.add_traces([_whisker(row, place, left, right), _dot(row, place)])
    if reference is not None:
        figure.add_vline(reference, line=DOTTED, layer="below")
        figure.add_trace(_stems(rows, reference))
    places = {"tickvals": list(range(len(rows))), "range": [len(rows) - 0.5, -0.5]}
    figure.update_layout(
        xaxis={
            "title": title,
            "range": [left - pad / 4, right + pad / 4],
            "tickformat": "~g",
            "ticksuffix": rows[0].shown.unit,
            "showgrid": True,
            "tickangle": 0,
            "nticks": 7,
        },
        yaxis={**places, "ticktext": [tick(row.name) for row in rows], "tickfont_size": 14},
        # The figures stand in a column of their own, where no interval can run into them.
        yaxis2={
            **places,
            "ticktext": [_label(row.shown) for row in rows],
            "overlaying": "y",
            "side": "right",
            "showgrid": False,
            "tickmode": "array",
        },
    )
    figure.add_trace(Scatter(x=[None], y=[None], yaxis="y2"))  # plotly draws no axis without a trace
    return finished(figure, 70 + len(rows) * (46 if len(rows) <= 8 else 34))


def _label(shown: Quantity) -> str:
    value, interval = shown.value_and_interval()
    return f"{value} {interval}" if len(interval) <= _LONGEST_BESIDE else f"{value}<br>{interval}"


def _stems(rows: Sequence[Interval], reference: float) -> Bar:
    """After many games an interval is smaller than its dot, and these carry the picture."""
    return Bar(
        x=[row.shown.estimate.value - reference for row in rows],
        y=list(range(len(rows))),
        base=reference,
        orientation="h",
        width=0.5,
        marker={"color": [row.colour for row in rows], "opacity": 0.25, "line_width": 0},
        hoverinfo="skip",
    )


def _whisker(row: Interval, place: int, left: float, right: float) -> Scatter:
    _, low, high, *_ = row.shown.estimate
    ends = [
        (left, "triangle-left") if low is None else (low, "line-ns"),
        (right, "triangle-right") if high is None else (high, "line-ns"),
    ]
    return Scatter(
        x=[x for x, _ in ends],
        y=[place, place],
        mode="lines+markers",
        line={"color": row.colour, "width": 2.5},
        marker={
            "symbol": [symbol for _, symbol in ends],
            "size": [13 if symbol == "line-ns" else 8 for _, symbol in ends],
            "opacity": 1,
            "line": {"color": row.colour, "width": 1.5},
        },
        hoverinfo="skip",
    )


def _dot(row: Interval, place: int) -> Scatter:
    *_, occasions, deals = row.shown.estimate
    sample = " on ".join(counted(*each) for each in ((occasions, row.occasion), (deals, "deal")) if each[0])
    return Scatter(
        x=[row.shown.estimate.value],
        y=[place],
        mode="markers",
        marker={"color": row.colour, "size": 12},
        hovertext=f"<b>{plain(row.name)}</b><br>{row.shown}<br>{sample}",
        hoverinfo="text",
    )
