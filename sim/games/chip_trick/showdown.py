"""The end of a round of 12 Chip Trick, when all chips are shown."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from sim.games.chip_trick import chips

if TYPE_CHECKING:
    from sim.engine.position import Position


class Holding(NamedTuple):
    chips: tuple[int, ...]
    is_over: bool  # the limit
    earns: bool  # a tile

    @property
    def total(self) -> int:
        return sum(self.chips)


def holdings(before: Position, move: int, after: Position) -> list[Holding]:
    """By seat. The next round is dealt at once, so the chips come from before the last take."""
    found = []
    for seat, (earlier, later) in enumerate(zip(before.scores, after.scores, strict=True)):
        held = [*chips.ascending(before["hands"][seat]), *chips.ascending(before["banked"][seat])]
        if seat == before["seat"]:
            held.append(move)
        found.append(Holding(tuple(sorted(held)), sum(held) > before.rules["limit"].item(), later > earlier))
    return found


def over_limit(total: int, position: Position) -> str:
    """What becomes of a total above the limit."""
    return f"counts as {total / 2:g}" if position.rules["halved"].item() else "bust"


def reason(shown: list[Holding], position: Position) -> str:
    """Why the tile goes where it does."""
    limit, best = position.rules["limit"].item(), next(each for each in shown if each.earns)
    if position.rules["halved"].item():
        count = best.total / 2 if best.is_over else best.total
        return f"A total over {limit} counts half, and the highest count is {count:g}"
    if not best.is_over:
        return f"The highest total that is not over {limit} is {best.total}"
    which = "lowest" if position.rules["lowest_bust_wins"].item() else "highest"
    return f"Everyone is over {limit}, so the {which} total wins, which is {best.total}"
