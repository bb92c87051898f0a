"""Draws a position as HTML. A game's drawing is the module named after its package, with a `draw`."""

from collections.abc import Sequence
from pathlib import Path

from dashboard.boards import in_words
from dashboard.boards.pieces import Html, Shown, box
from dashboard.by_game import own_module
from sim.for_pages.games import GameOptions, Position, Showdown

STYLE = Path(__file__).with_name("boards.css")  # a page that shows a board passes this to `st.html`


def draw(
    position: Position,
    names: Sequence[str],
    watcher: int | None,
    move: int | None = None,
    options: GameOptions | None = None,
) -> Html:
    board = own_module(__name__, position.game) or in_words
    return box("alea-board", Html(board.draw(Shown(position, names, watcher, move, options))))


def draw_showdown(end: Showdown, names: Sequence[str]) -> Html:
    """Empty for a game that tells the end of a round only in words."""
    drawing = getattr(own_module(__name__, end.before.game), "draw_showdown", None)
    return box("alea-board", Html(drawing(end, names) if drawing else ""))
