"""What each weakness of a diagnosis costs."""

import textwrap

from plotly.graph_objects import Figure

from sim.phrases import Quantity
from sim.reports.charts.base import plain
from sim.reports.charts.colours import GREY
from sim.reports.charts.intervals import Interval, interval_chart
from sim.reports.diagnosis import situation
from sim.studies.diagnosis.result import Diagnosis

_LINE_LENGTH, _LINE_HEIGHT = 20, 17


def price_chart(diagnosis: Diagnosis, colour: str) -> Figure:
    """The last row is for all decisions together."""
    gains = [(situation(each), each.gain, colour) for each in diagnosis.weaknesses]
    if diagnosis.whole_gain:
        gains.append(("all decisions", diagnosis.whole_gain, GREY))
    rows = [Interval(name, Quantity(gain, as_range=True), shade) for name, gain, shade in gains]
    lines = [textwrap.wrap(row.name, _LINE_LENGTH) for row in rows]
    figure = interval_chart(rows, "Cost in Elo", reference=0)
    figure.update_layout(
        height=70 + len(rows) * max(46, 10 + _LINE_HEIGHT * max(map(len, lines))),
        xaxis={"nticks": 5},
        yaxis={"ticktext": ["<br>".join(map(plain, own)) for own in lines], "tickfont_size": 13},
    )
    return figure
