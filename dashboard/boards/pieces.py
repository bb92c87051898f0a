"""What all boards are made of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from dashboard.parts import escaped

if TYPE_CHECKING:
    from sim.for_pages.games import Position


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


def seat_panel(
    position: Position, names: Sequence[str], seat: int, watcher: int | None, score: str, *content: str
) -> Html:
    is_to_move = bool(position.legal) and seat == position["seat"]
    has_won = not position.legal and seat in position.winners
    badges = [text for text, holds in (("to move", is_to_move), ("wins", has_won)) if holds]
    place = f"seat {seat}, your view" if seat == watcher else f"seat {seat}"
    who = box("who", box("place", place), *(box("badge", text) for text in badges))
    return box(
        classes("seat", active=bool(badges)), box("seat-head", box("name", names[seat]), score, who), *content
    )
