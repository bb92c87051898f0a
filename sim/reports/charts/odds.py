"""Cards' points against their exact chances."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from plotly.graph_objects import Figure, Scatter

from sim.reports.charts.base import DOTTED, LOG_AXIS, finished, plain
from sim.reports.charts.colours import ORANGE, SEAT

_TICKS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1)
_MOST_NAMED = 6


class Spot(NamedTuple):
    name: str
    chance: float
    points: int
    usual_points: float | None
    stands_out: bool


def odds_chart(cards: Sequence[Spot]) -> Figure:
    """Cards with the same odds and points share a dot, which grows with their number."""
    dots: dict[tuple[float, int], list[Spot]] = {}
    for card in cards:
        dots.setdefault((card.chance, card.points), []).append(card)
    ends = [min(cards, key=lambda card: card.chance), max(cards, key=lambda card: card.chance)]
    chances, usual = [card.chance for card in ends], [card.usual_points for card in ends]
    line = Scatter(x=chances, y=usual, mode="lines", line=DOTTED, hoverinfo="skip")
    points = Scatter(
        x=[chance for chance, _ in dots],
        y=[points for _, points in dots],
        mode="markers",
        marker={
            "color": [ORANGE if alike[0].stands_out else SEAT for alike in dots.values()],
            "symbol": ["diamond" if alike[0].stands_out else "circle" for alike in dots.values()],
            "size": [min(8 + 3 * math.sqrt(len(alike)), 24) for alike in dots.values()],
            "opacity": 0.85,
        },
        hovertext=[_told(alike) for alike in dots.values()],
        hoverinfo="text",
    )
    chance = {**LOG_AXIS, "title": "Chance to meet it in one turn", "tickvals": _TICKS, "tickformat": ".1~%"}
    worth = {"title": "Points", "rangemode": "tozero"}
    return finished(Figure([line, points]), 320, xaxis=chance, yaxis=worth)


def _told(alike: Sequence[Spot]) -> str:
    names = [f"<b>{plain(card.name[:60])}</b>" for card in alike[:_MOST_NAMED]]
    if len(alike) > len(names):
        names.append(f"and {len(alike) - len(names)} more")
    return "<br>".join([*names, f"{alike[0].points} points, {alike[0].chance:.1%}"])
