"""A bot's rating over time, with a mark where each version began."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from plotly.graph_objects import Figure

from sim.estimate import Estimate
from sim.phrases import number
from sim.reports.charts.base import DOTTED, finished, pale

Point = Mapping[str, Any]
_HEIGHT, _MOST_NAMED = 320, 12
_CLOSEST_NAMES = 0.05  # as a share of the time shown


def history_chart(versions: Sequence[Sequence[Point]], until: datetime, colour: str) -> Figure:
    """Each version's points, as `ladders.history` gives them. A rating holds until the next."""
    points = [point for version in versions for point in version]
    known = [point[name] for point in points for name in ("elo", "elo_low", "elo_high")]
    known = [value for value in known if value is not None]
    pad = (max(known) - min(known)) * 0.12 or 10
    edges = min(known) - pad, max(known) + 3 * pad  # the versions' names stand above
    starts = [version[0]["time"] for version in versions]
    traces = []
    for version, end in zip(versions, [*starts[1:], until], strict=True):
        traces += _traces([*version, {**version[-1], "time": end}], edges, colour)
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": DOTTED}
    name = {"yref": "paper", "y": 1, "xanchor": "left", "yanchor": "top", "textangle": -90}
    margin = (until - starts[0]) * 0.03
    layout = {
        "xaxis": {
            "title": f"Time, {until.astimezone():%Z}",
            "type": "date",
            "range": [_local(starts[0] - margin), _local(until)],
            "nticks": 5,
            "tickangle": 0,
        },
        "yaxis": {"title": "Elo", "range": edges, "tickformat": "d"},
        "shapes": [{**line, "x0": _local(start), "x1": _local(start)} for start in starts],
        "annotations": [
            {**name, "x": _local(first["time"]), "text": first["version"][:8], "showarrow": False}
            for first in _named([version[0] for version in versions], until)
        ],
    }
    return finished(Figure(traces, layout), _HEIGHT)


def _named(firsts: list[Point], until: datetime) -> list[Point]:
    """Of versions that follow too closely to name them all, the last."""
    room, named = (until - firsts[0]["time"]) * _CLOSEST_NAMES, [firsts[-1]]
    for first in reversed(firsts[:-1]):
        if named[-1]["time"] - first["time"] > room:
            named.append(first)
    return named[:_MOST_NAMED]


def _local(time: datetime) -> datetime:
    return time.astimezone().replace(tzinfo=None)  # plotly knows no time zones


def _traces(points: list[Point], edges: tuple[float, float], colour: str) -> list[dict[str, Any]]:
    """An open bound runs to the edge."""
    times = [_local(point["time"]) for point in points]
    lows, highs = (
        [edge if point[bound] is None else point[bound] for point in points]
        for bound, edge in zip(("elo_low", "elo_high"), edges, strict=True)
    )
    band = {"x": times, "mode": "lines", "line": {"width": 0, "shape": "hv"}, "hoverinfo": "skip"}
    rating = {
        "x": times,
        "y": [point["elo"] for point in points],
        "mode": "lines+markers",
        "line": {"color": colour, "width": 2, "shape": "hv"},
        "marker": {"size": [10, *[5] * (len(points) - 2), 0], "opacity": 1, "line_width": 0},
        "hovertext": [_hover(point) for point in points],
        "hoverinfo": "text",
    }
    shade = {"fill": "tonexty", "fillcolor": pale(colour)}
    return [{**band, "y": lows}, {**band, "y": highs, **shade}, rating]


def _hover(point: Point) -> str:
    elo = number(Estimate.of(point, "elo"))
    return f"<b>version {point['version'][:8]}</b><br>{elo} Elo<br>{point['games']:,} games"
