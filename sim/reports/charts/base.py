"""What all charts share."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from os.path import commonprefix
from typing import Any

from plotly.colors import hex_to_rgb
from plotly.graph_objects import Figure, Heatmap

from sim.estimate import Estimate
from sim.players.text import one_line
from sim.reports.charts.colours import GREY, LOSING_TO_WINNING

GRID = "rgba(138,144,154,0.2)"
DOTTED = {"color": GREY, "dash": "dot", "width": 1.5}
LOG_AXIS = {"type": "log", "tickangle": 0, "showgrid": True}
_LONGEST_TICK = 18
_CONTEXT = 4  # letters that stay on either side of those in which two names differ


def plain(text: str) -> str:
    """plotly reads tags and links in any text, and `%{...}` in some."""
    return escape(one_line(text), quote=False).replace("%{", "%&#123;")


def ticks(names: Sequence[str]) -> list[str]:
    """Short labels that differ wherever the names do."""
    own = {name: _shortened(name) for name in names}
    for label, count in Counter(own.values()).items():
        if count > 1:
            alike = [name for name in own if own[name] == label]
            own |= zip(alike, _where_they_differ(alike), strict=True)
    return [plain(own[name]) for name in names]


def _shortened(name: str) -> str:
    """A long name keeps its end, which tells versions apart."""
    return name if len(name) <= _LONGEST_TICK else f"{name[: _LONGEST_TICK - 8]}…{name[-7:]}"


def _where_they_differ(names: list[str]) -> list[str]:
    same = _common_length(names)
    start, spare = same - _CONTEXT, _common_length([name[same:][::-1] for name in names]) - _CONTEXT
    return [f"{name[:_CONTEXT]}…{name[start : len(name) - spare]}…" for name in names]


def _common_length(texts: list[str]) -> int:
    return len(commonprefix(texts))  # noqa: RUF071  (they are no paths)


def pale(colour: str) -> str:
    return f"rgba{(*hex_to_rgb(colour), 0.16)}"


def whiskers(estimates: Sequence[Estimate], colour: str = GREY) -> dict[str, Any]:
    """An open bound has none."""
    return {
        "array": [0 if each.high is None else each.high - each.value for each in estimates],
        "arrayminus": [0 if each.low is None else each.value - each.low for each in estimates],
        "color": colour,
        "thickness": 1.5,
        "width": 0 if len(estimates) > 15 else 4,
    }


def squares(cells: Sequence[Sequence[tuple[float, str, str] | None]]) -> Heatmap:
    """Each cell has a shade from -1 to 1, a text, and a text to show under the mouse."""
    shades, texts, hovers = (
        [[cell[at] if cell else blank for cell in row] for row in cells]
        for at, blank in enumerate((None, "", ""))
    )
    return Heatmap(
        z=shades,
        text=texts,
        hovertext=hovers,
        hoverinfo="text",
        hoverongaps=False,
        texttemplate="%{text}",
        colorscale=LOSING_TO_WINNING,
        zmin=-1,
        zmax=1,
        showscale=False,
        xgap=3,
        ygap=3,
    )


def named_axis(names: Sequence[str], **more: Any) -> dict[str, Any]:
    return {"tickvals": list(range(len(names))), "ticktext": ticks(names), **more}


def label_at_the_right(figure: Figure, places: Sequence[float], texts: list[str], span: list[float]) -> None:
    """The texts stand in a column of their own, where no line can run into them."""
    ticks = {"tickmode": "array", "tickvals": places, "ticktext": texts}
    figure.update_layout(yaxis2=dict(ticks, range=span, overlaying="y", side="right", showgrid=False))
    figure.add_scatter(x=[None], y=[None], yaxis="y2")  # plotly draws no axis without a trace


def finished(figure: Figure, height: int, top: int = 8, **layout: Any) -> Figure:
    """Without zooming, which would take a phone's scrolling."""
    margin = {"l": 0, "r": 4, "t": top, "b": 0}
    figure.update_layout(**layout, height=height, margin=margin, showlegend=False, dragmode=False)
    for update in (figure.update_xaxes, figure.update_yaxes):
        update(fixedrange=True, automargin=True, zeroline=False, gridcolor=GRID, title_font_size=13)
    return figure
