"""Any game in words, for what its own module `words` leaves out.

`watcher` is the seat whose knowledge limits the words, or None for all.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sim.engine.position import Position
    from sim.engine.view import View


def knowing(options: Any) -> dict[str, Callable[..., Any]]:
    """Functions of this module, by name, to use in place of the usual ones under these options."""
    return {}


def describe_move(view: View, move: int) -> str:
    """What the seat to move does. Every seat is told."""
    return f"makes move {move}"


def describe_choice(view: View) -> str:
    """What matters most to the seat to move."""
    return ", ".join(f"{name} {getattr(view, name)}" for name in view._fields if name != "legal")


def describe_start(position: Position, names: Sequence[str], watcher: int | None) -> list[str]:
    """The beginning of a round."""
    return [f"Round {position['round']}."] + [
        f"{name}'s {own.removeprefix('own_')}: {position[of_all][seat]}."
        for seat, name in enumerate(names)
        for own, of_all in position.game.secrets.items()
        if watcher in (None, seat)
    ]


def describe_sequel(
    before: Position, move: int, after: Position, names: Sequence[str], watcher: int | None
) -> list[str]:
    """What follows from a move, up to the next one."""
    if not after.legal or after["round"] == before["round"]:
        return []
    standing = ", ".join(f"{name} {score}" for name, score in zip(names, after.scores, strict=True))
    start = after.game.module("words").describe_start(after, names, watcher)
    return [f"{after.game.score_name.capitalize()}: {standing}.", *start]


def describe_end(position: Position) -> str:
    return f"The game ends in round {position['round']}."
