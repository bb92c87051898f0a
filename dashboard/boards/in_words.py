"""The board of a game that has no drawing of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dashboard.boards.pieces import Html, box, seat_panel

if TYPE_CHECKING:
    from sim.for_pages.games import GameOptions, Position


def draw(
    position: Position,
    names: Sequence[str],
    watcher: int | None,
    move: int | None,
    options: GameOptions | None,
) -> str:
    game, panels = position.game, []
    for seat, score in enumerate(position.scores):
        is_shown = position.legal and seat == position["seat"] and watcher in (None, seat)
        choice = game.module("words").describe_choice(position.view()) if is_shown else ""
        standing = box("score", f"{game.score_name}: {score}")
        panels.append(seat_panel(position, names, seat, watcher, standing, box("fact", choice)))
    return Html(box("facts", f"Round {position.round}") + box("seats", *panels))
