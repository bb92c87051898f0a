"""What all charts share."""

from html import escape

from plotly.graph_objects import Figure

from sim.players.text import one_line

GRID = "rgba(138,144,154,0.2)"
_LONGEST_TICK = 18


def plain(text: str) -> str:
    """plotly reads tags and links in any text, and `%{...}` in some."""
    return escape(one_line(text), quote=False).replace("%{", "%&#123;")


def tick(name: str) -> str:
    """A long name keeps its end, which tells versions apart."""
    return plain(name if len(name) <= _LONGEST_TICK else f"{name[: _LONGEST_TICK - 8]}…{name[-7:]}")


def finished(figure: Figure, height: int, top: int = 8) -> Figure:
    """Without zooming, which would take a phone's scrolling."""
    figure.update_layout(
        height=height, margin={"l": 0, "r": 4, "t": top, "b": 0}, showlegend=False, dragmode=False
    )
    for update in (figure.update_xaxes, figure.update_yaxes):
        update(fixedrange=True, automargin=True, zeroline=False, gridcolor=GRID, title_font_size=13)
    return figure
