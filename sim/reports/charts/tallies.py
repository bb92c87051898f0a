"""Charts of the balance lab's estimates: bars with whiskers, a grid, and labelled points."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from plotly.graph_objects import Bar, Figure, Scatter

from sim.estimate import Estimate
from sim.phrases import number, percent
from sim.reports.charts.base import DOTTED, finished, named_axis, plain, squares, whiskers
from sim.reports.charts.colours import GREY, SEAT


def _hover(name: object, estimate: Estimate, as_percent: bool) -> str:
    value = percent(estimate) if as_percent else number(estimate, 2)
    return f"<b>{plain(str(name))}</b><br>{value}<br>of {estimate.occasions:,}, on {estimate.deals:,} deals"


def bars(
    estimates: Mapping[Any, Estimate],
    titles: tuple[str, str],
    *,
    as_percent: bool = True,
    reference: float | None = None,
    colours: Sequence[str] | str = SEAT,
) -> Figure:
    """Whole numbers as keys make a scale; names make categories."""
    is_scale = all(isinstance(key, int) for key in estimates)
    drawn = Bar(
        x=[key if is_scale else plain(key) for key in estimates],
        y=[each.value for each in estimates.values()],
        error_y=whiskers(list(estimates.values())),
        marker={"color": colours, "line_width": 0},
        hovertext=[_hover(key, each, as_percent) for key, each in estimates.items()],
        hoverinfo="text",
    )
    figure = Figure(drawn)
    is_short = is_scale and max(estimates, default=0) - min(estimates, default=0) < 15
    kind = "linear" if is_scale else "category"
    keys = {"title": titles[0], "type": kind, "dtick": 1 if is_short else None}
    values = {"title": titles[1], "tickformat": ".1~%" if as_percent else None}
    if reference is not None:
        line = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": reference, "y1": reference}
        figure.update_layout(shapes=[{**line, "line": DOTTED}])
    return finished(figure, 280, bargap=0.15 if len(estimates) > 6 else 0.45, xaxis=keys, yaxis=values)


def grid(shares: Mapping[tuple[Any, Any], Estimate], titles: tuple[str, str], middle: float) -> Figure:
    """Keys are (row, column), and sort as they are shown. The palest colour is `middle`."""
    rows, columns = (sorted({key[axis] for key in shares}) for axis in (0, 1))
    reach = max(max(abs(each.value - middle) for each in shares.values()), 0.05)
    cells = {}
    for key, share in shares.items():
        hover = _hover(" and ".join(map(_name, key)), share, True)
        cells[key] = (share.value - middle) / reach, f"{share.value * 100:.0f}", hover
    figure = Figure(squares([[cells.get((row, column)) for column in columns] for row in rows]))
    down = named_axis(list(map(_name, rows)), title=titles[0], showgrid=False)
    across = named_axis(list(map(_name, columns)), title=titles[1], showgrid=False)
    return finished(figure, 80 + len(rows) * (56 if len(rows) <= 5 else 30), xaxis=across, yaxis=down)


def _name(key: object) -> str:
    return ", ".join(map(str, key)) if isinstance(key, tuple) else str(key)


class Point(NamedTuple):
    name: str
    x: float
    y: Estimate
    colour: str
    is_labelled: bool


def points(shown: Sequence[Point], titles: tuple[str, str], band: tuple[float, float]) -> Figure:
    """`x` is a chance. `band` shades a range of `y`."""
    dots = Scatter(
        x=[each.x for each in shown],
        y=[each.y.value for each in shown],
        error_y=whiskers([each.y for each in shown]),
        mode="markers+text",
        marker={"color": [each.colour for each in shown], "size": 10, "opacity": 0.85},
        text=[plain(each.name[:24]) if each.is_labelled else "" for each in shown],
        textposition="middle right",
        hovertext=[_hover(each.name, each.y, False) for each in shown],
        hoverinfo="text",
    )
    across = {"title": titles[0], "tickformat": ".0%", "rangemode": "tozero"}
    up = {"title": titles[1], "rangemode": "tozero"}
    area = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": band[0], "y1": band[1]}
    shaded = {**area, "fillcolor": GREY, "opacity": 0.14, "line_width": 0}
    return finished(Figure(dots), 340, xaxis=across, yaxis=up, shapes=[shaded])
