"""What twice the search is worth, from bots that are named for their effort, such as `search_32`."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from sim.estimate import Estimate


class Doubling(NamedTuple):
    bot: str
    doubled: str
    gain: Estimate  # in Elo


def doubled_pairs(names: Sequence[str]) -> list[tuple[str, str]]:
    numbered = sorted(
        (found[1], int(found[2])) for name in names if (found := re.fullmatch(r"(.+_)(\d+)", name))
    )
    pairs = [(f"{stem}{effort}", f"{stem}{2 * effort}") for stem, effort in numbered if effort]
    # Fields such as entry_1, entry_2, entry_3 are numbered, not graded.
    graded = {stem for stem, _ in numbered if _doubles([effort for own, effort in numbered if own == stem])}
    return [pair for pair in pairs if set(pair) <= set(names) and pair[0].rstrip("0123456789") in graded]


def _doubles(efforts: list[int]) -> bool:
    return efforts[0] > 1 and all(effort == efforts[0] << step for step, effort in enumerate(efforts))


def doublings(names: Sequence[str], head_to_head: pl.DataFrame) -> list[Doubling]:
    """`head_to_head` names its bots in `bot` and `rival`."""
    found = []
    for bot, doubled in doubled_pairs(names):
        for row in head_to_head.filter(bot=doubled, rival=bot).to_dicts():
            value, low, high = (_elo(row[name]) for name in ("value", "low", "high"))
            if value is not None:
                gain = Estimate(value, low, high, round(row["count"]), row["deals"])
                found.append(Doubling(bot, doubled, gain))
    return found


def _elo(share: float) -> float | None:
    return 400 * math.log10(share / (1 - share)) if 0 < share < 1 else None
