"""Each seat's chance to win over one game."""

from collections.abc import Sequence
from typing import Any

from plotly.graph_objects import Figure

from sim.replay.chances import Chance, Chances, TurningPoint
from sim.reports.chances import chance_in_words
from sim.reports.charts.base import GRID, finished, pale, plain, ticks
from sim.reports.charts.colours import GREY

_HEIGHT = 270
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")  # for the copies of one bot


def chances_chart(
    chances: Chances, names: Sequence[str], colours: Sequence[str], shown: int, end: int
) -> Figure:
    """`shown` is the number of the move to mark, and `end` one more than the last."""
    traces, labels = [], ticks(names)
    for seat, line in enumerate(chances.by_seat):
        dash = _DASHES[colours[:seat].count(colours[seat])]
        traces += _traces(line, names[seat], labels[seat], colours[seat], dash)
    upright = {"yref": "paper", "y0": 0, "y1": 1}
    shade = {**upright, "type": "rect", "fillcolor": GRID, "line_width": 0, "layer": "below"}
    turns = [{**shade, "x0": turn.before.number, "x1": turn.after.number} for turn in chances.turning_points]
    now = {**upright, "type": "line", "x0": shown, "x1": shown, "line": {"color": GREY, "width": 2}}
    layout = {
        "xaxis": {"title": "Move", "range": [1 - end / 100, end * 1.01], "tickformat": "d"},
        "yaxis": {"title": "Chance to win", "range": [-0.04, 1.04], "tickformat": ".0%", "dtick": 0.25},
        "shapes": [*turns, now],
        "annotations": [_label(turn, colours[turn.seat]) for turn in chances.turning_points],
    }
    legend = {"orientation": "h", "x": 0, "y": 1.1, "yanchor": "bottom", "traceorder": "normal"}
    figure = finished(Figure(traces, layout), _HEIGHT)
    return figure.update_layout(
        showlegend=True, legend={**legend, "itemclick": False, "itemdoubleclick": False}
    )


def _label(turn: TurningPoint, colour: str) -> dict[str, Any]:
    place = {"x": (turn.before.number + turn.after.number) / 2, "yref": "paper", "y": 1, "yanchor": "bottom"}
    arrow = "▲" if turn.change.value > 0 else "▼"
    return {**place, "text": arrow, "font": {"color": colour}, "showarrow": False}


def _traces(line: Sequence[Chance], name: str, label: str, colour: str, dash: str) -> list[dict[str, Any]]:
    numbers, estimates = [chance.number for chance in line], [chance.estimate for chance in line]
    band = {"x": numbers, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip", "showlegend": False}
    middle = {
        "x": numbers,
        "y": [each.value for each in estimates],
        "name": label,
        "mode": "lines",
        "line": {"color": colour, "width": 2, "dash": dash},
        "hovertext": [_hover(name, chance) for chance in line],
        "hoverinfo": "text",
    }
    return [
        {**band, "y": [each.low for each in estimates]},
        {**band, "y": [each.high for each in estimates], "fill": "tonexty", "fillcolor": pale(colour)},
        middle,
    ]


def _hover(name: str, chance: Chance) -> str:
    said, games = f"<b>{plain(name)}</b><br>{chance_in_words(chance.estimate)}", chance.estimate.occasions
    return f"{said} before move {chance.number}<br>{games:,} imagined games" if games else said
