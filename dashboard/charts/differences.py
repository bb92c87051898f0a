"""Variants' differences from the first, one a row."""

from collections.abc import Sequence

from plotly.graph_objects import Figure

from dashboard.charts.base import tick
from dashboard.charts.intervals import Interval, interval_chart

_LINE_HEIGHT = 18


def difference_chart(rows: Sequence[Interval], names: Sequence[Sequence[str]], title: str) -> Figure:
    """`names` gives each row a line for each thing that is varied: shortened labels would look alike."""
    figure = interval_chart(rows, title, reference=0)
    ticks = ["<br>".join(map(_line, lines)) for lines in names]
    height = 70 + len(rows) * max(46, 10 + _LINE_HEIGHT * max(map(len, names)))
    figure.update_layout(
        height=height, xaxis={"tickformat": "~g", "nticks": 5}, yaxis={"ticktext": ticks, "tickfont_size": 13}
    )
    return figure


def _line(setting: str) -> str:
    """A long value, such as a file's name, says more than the name of its rule."""
    value = setting.partition("=")[2]
    return tick(setting if len(value) < 12 else value)
