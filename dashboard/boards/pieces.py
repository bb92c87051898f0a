"""What all boards are made of."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from dashboard.parts import escaped
from sim.for_pages.games import GameOptions, Position


class Shown(NamedTuple):
    """What a board is drawn from."""

    position: Position
    names: Sequence[str]
    watcher: int | None  # draw only what this seat may know, or all with None
    move: int | None  # it is about to be made, and is pointed out
    options: GameOptions | None  # they add what a position lacks: cards' names


class Html(str):
    """Markup. Any other string that goes into a `box` is escaped."""


def classes(*always: str, **if_true: bool) -> str:
    return " ".join([*always, *(name for name, holds in if_true.items() if holds)])


def chosen(label: str, is_chosen: bool) -> str:
    return f"{label}, chosen" if is_chosen else label


def box(css_classes: str, *content: str, label: str = "", style: str = "") -> Html:
    """With a `label` it is a picture, which a screen reader and a tooltip tell in those words."""
    inner = "".join(part if isinstance(part, Html) else escaped(part) for part in content)
    told = f' role="img" aria-label="{escaped(label)}" title="{escaped(label)}"' if label else ""
    styled = f' style="{escape(style)}"' if style else ""
    return Html(f'<div class="{escape(css_classes.strip())}"{told}{styled}>{inner}</div>')


def zone(title: str, things: Iterable[str], css_classes: str = "") -> Html:
    """A titled row of pieces."""
    return box(f"zone {css_classes}", box("zone-title", title), box("things", *things))


def seat_panel(shown: Shown, seat: int, score: str, *content: str) -> Html:
    position = shown.position
    is_to_move = bool(position.legal) and seat == position["seat"]
    has_won = not position.legal and seat in position.winners
    badges = [text for text, holds in (("to move", is_to_move), ("wins", has_won)) if holds]
    place = f"seat {seat}, your view" if seat == shown.watcher else f"seat {seat}"
    who = box("who", box("place", place), *(box("badge", text) for text in badges))
    head = box("seat-head", box("name", shown.names[seat]), score, who)
    return box(classes("seat", active=bool(badges)), head, *content)
