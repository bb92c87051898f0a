"""Estimates as dots with their intervals, one a row."""

from collections.abc import Sequence
from typing import NamedTuple

from plotly.graph_objects import Bar, Figure, Scatter

from sim.phrases import Quantity, counted
from sim.reports.charts.base import DOTTED, finished, label_at_the_right, named_axis, plain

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
    span = [len(rows) - 0.5, -0.5]
    label_at_the_right(figure, list(range(len(rows))), [_label(row.shown) for row in rows], span)
    scale = {
        "title": title,
        "range": [left - pad / 4, right + pad / 4],
        "tickformat": "~g",
        "ticksuffix": rows[0].shown.unit,
        "showgrid": True,
        "tickangle": 0,
        "nticks": 7,
    }
    names = named_axis([row.name for row in rows], range=span, tickfont_size=14)
    return finished(figure, 70 + len(rows) * (46 if len(rows) <= 8 else 34), xaxis=scale, yaxis=names)


def difference_chart(rows: Sequence[Interval], title: str) -> Figure:
    """Of a sweep's variants, which are named `NAME=VALUE`."""
    figure = interval_chart([row._replace(name=_short(row.name)) for row in rows], title, reference=0)
    return figure.update_layout(xaxis={"nticks": 5})


def _short(label: str) -> str:
    """A long value, such as a file's name, says more than the name of its rule."""
    value = label.partition("=")[2]
    return label if len(value) < 12 else value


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
