"""Variants' differences from the first, one a row."""

from collections.abc import Mapping, Sequence

from plotly.graph_objects import Figure

from sim.reports.charts.base import tick
from sim.reports.charts.intervals import Interval, interval_chart

_LINE_HEIGHT = 18


def difference_chart(rows: Sequence[Interval], values: Sequence[Mapping[str, object]], title: str) -> Figure:
    """A row has a line for each of its variant's `values`: shortened labels would look alike."""
    figure = interval_chart(rows, title, reference=0)
    ticks = ["<br>".join(_line(name, str(value)) for name, value in each.items()) for each in values]
    height = 70 + len(rows) * max(46, 10 + _LINE_HEIGHT * max(map(len, values)))
    figure.update_layout(height=height, xaxis={"nticks": 5}, yaxis={"ticktext": ticks, "tickfont_size": 13})
    return figure


def _line(name: str, value: str) -> str:
    """A long value, such as a file's name, says more than the name of its rule."""
    return tick(f"{name}={value}" if len(value) < 12 else value)
