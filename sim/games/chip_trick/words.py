"""12 Chip Trick in words. `watcher` is the seat whose knowledge limits the words, or None for all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from sim.games.chip_trick import chips, showdown
from sim.games.chip_trick.state import HAND_SIZE
from sim.games.chip_trick.view import View
from sim.phrases import counted, does, subject, third_person

if TYPE_CHECKING:
    from sim.engine.position import Position


def describe_move(view: View, move: int) -> str:
    """What the seat to move does, such as "takes red 7 and banks it"."""
    return _move(view, move, third_person)


def describe_own_move(view: View, move: int) -> str:
    return _move(view, move, str)


def _move(view: View, move: int, verb: Callable[[str], str]) -> str:
    if not view.taking:
        return f"{verb('play' if view.table else 'lead')} {_chip(move)}"
    taken = f"{verb('take')} {_chip(move)}"
    return f"{taken} and {verb('bank')} it" if view.winner == 0 else taken


def describe_choice(view: View) -> str:
    """What matters most to the seat to move."""
    parts = {"hand": view.hand, "banked": view.banked[0], "table": view.table}
    return "; ".join(f"{name} {_values(values)}" for name, values in parts.items() if values)


def describe_start(position: Position, names: Sequence[str], watcher: int | None) -> list[str]:
    """The beginning of a round."""
    lines = [f"Round {position['round']}."]
    for seat, name in enumerate(names):
        if watcher not in (None, seat):
            continue
        if seat == position["players"]:
            stack = chips.lined_up(position["house_top"], HAND_SIZE)
            lines.append(f"{does(name, 'are')} dealt {_values(stack)}, from the top of its stack.")
        else:
            lines.append(f"{does(name, 'are')} dealt {_values(chips.ascending(position['hands'][seat]))}.")
    return lines


def describe_sequel(
    before: Position, move: int, after: Position, names: Sequence[str], watcher: int | None
) -> list[str]:
    """What follows from a move, up to the next one."""
    if after["taking"] and not before["taking"]:
        return [f"{does(names[after['winner']], 'win')} the trick with {_chip(after['highest'])}."]
    if after.legal and after["round"] == before["round"]:
        return []
    lines = describe_round_result(before, move, after, names, watcher)
    return lines + describe_start(after, names, watcher) if after.legal else lines


def describe_round_result(
    before: Position, move: int, after: Position, names: Sequence[str], watcher: int | None
) -> list[str]:
    """After the last move of a round. One seat's story has only its own total."""
    lines, shown = [], showdown.holdings(before, move, after)
    for seat, (name, own) in enumerate(zip(names, shown, strict=True)):
        if watcher in (None, seat):
            over = f": {showdown.over_limit(own.total, before)}" if own.is_over else ""
            lines.append(f"{does(name, 'total')} {own.total}{over}.")
    if watcher is None:
        lines.append(f"{showdown.reason(shown, before)}.")
    earners = [name for name, own in zip(names, shown, strict=True) if own.earns]
    earn = does(earners[0], "earn") if len(earners) == 1 else f"{subject(*earners)} each earn"
    standing = ", ".join(f"{name} {tiles}" for name, tiles in zip(names, after.scores, strict=True))
    return [*lines, f"{earn} a tile. Tiles: {standing}."]


def describe_end(position: Position) -> str:
    goal = counted(int(position.rules["tiles_to_win"][0]), "tile")
    return f"The game ends in round {position['round']}, at {goal}."


def _chip(chip: int) -> str:
    return f"{'red' if chips.is_red(chip) else 'blue'} {chip}"


def _values(values: Iterable[int]) -> str:
    return ", ".join(map(str, values))
