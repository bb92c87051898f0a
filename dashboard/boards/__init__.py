"""Draws a position as HTML. A game's drawing is the module named after its package, with a `draw`."""

from __future__ import annotations

import importlib
import importlib.util
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dashboard.boards.pieces import Html, box

if TYPE_CHECKING:
    from sim.for_pages.games import GameOptions, Position

STYLE = Path(__file__).with_name("boards.css")  # a page that shows a board passes this to `st.html`


def draw(
    position: Position,
    names: Sequence[str],
    watcher: int | None,
    move: int | None = None,
    options: GameOptions | None = None,
) -> Html:
    """Only what the seat `watcher` may know, or all with None.

    `move` is about to be made, and is pointed out. `options` add what a position lacks: cards' names.
    """
    name = f"{__name__}.{position.game.package.rpartition('.')[2]}"
    board = importlib.import_module(name if importlib.util.find_spec(name) else f"{__name__}.in_words")
    return box("alea-board", Html(board.draw(position, names, watcher, move, options)))
