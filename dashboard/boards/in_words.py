"""The board of a game that has no drawing of its own."""

from dashboard.boards.pieces import Shown, box, seat_panel


def draw(shown: Shown) -> str:
    position, game, panels = shown.position, shown.position.game, []
    for seat, score in enumerate(position.scores):
        is_shown = position.legal and seat == position["seat"] and shown.watcher in (None, seat)
        choice = game.module("words").describe_choice(position.view()) if is_shown else ""
        standing = box("score", f"{game.score_name}: {score}")
        panels.append(seat_panel(shown, seat, standing, box("fact", choice)))
    return box("facts", f"Round {position.round}") + box("seats", *panels)
