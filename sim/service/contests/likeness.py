"""Finds the entries that play nearly alike. docs/contests.md gives the figures behind the limits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from sim.players.examiner import NO_MOVE
from sim.service.contests.moves import Reference
from sim.service.contests.record import Agreement, Comparison, Likeness
from sim.stats.estimates import shares

ALIKE = 0.95  # which the whole interval must exceed
_CLOSE = 0.90  # to a built-in or a template, for that to be said of a pair
_EXPLAINED = 0.02  # two that are listed as like one of those are no pair, unless they agree this much more
_FEWEST_POSITIONS = 100


def compared(entries: Mapping[str, np.ndarray], references: Mapping[Reference, np.ndarray]) -> Comparison:
    """Both hold each bot's move in each of the same positions."""
    authors = [author for author, moves in entries.items() if (moves != NO_MOVE).sum() >= _FEWEST_POSITIONS]
    others = [*references, *(("entry", author) for author in authors)]
    table, alike = np.array([*references.values(), *(entries[author] for author in authors)]), []
    to_references: dict[str, dict[int, Agreement]] = {}

    def agreement(row: dict[str, Any]) -> Agreement:
        return Agreement.model_validate(row | dict(zip(("kind", "other"), others[row["b"]], strict=True)))

    for place, author in enumerate(authors, len(references)):
        found = agreements(table[place], table[:place])
        known = found.filter(pl.col("b") < len(references)).to_dicts()
        own = to_references[author] = {row["b"]: agreement(row) for row in known}
        nearest = max(own.values(), key=lambda each: each.share, default=None)
        if nearest and nearest.share_low > ALIKE:
            alike.append(Likeness(author=author, **vars(nearest)))
        pairs = found.filter(pl.col("b") >= len(references), pl.col("share_low") > ALIKE)
        for pair in map(agreement, pairs.to_dicts()):
            common = _closest_to_both(own, to_references[pair.other])
            if not (common and common.share_low > ALIKE and pair.share <= common.share + _EXPLAINED):
                alike.append(Likeness(author=author, **vars(pair), common=common))
    alike.sort(key=lambda each: -each.share)
    return Comparison(alike=alike, not_compared=[author for author in entries if author not in authors])


def agreements(own: np.ndarray, others: np.ndarray) -> pl.DataFrame:
    """With each row `b` of `others`, over the positions that both answered. Each is from its own deal."""
    answered = (own != NO_MOVE) & (others != NO_MOVE)
    same, count = (answered & (own == others)).sum(axis=1), answered.sum(axis=1)
    sums = dict.fromkeys(("x", "xx", "xn"), same) | dict.fromkeys(("n", "nn", "deals"), count)
    found = shares(pl.DataFrame(sums).with_row_index("b").with_columns(a=0).filter(pl.col("n") > 1))
    return found.select("b", share="value", share_low="low", share_high="high", positions="count")


def _closest_to_both(one: dict[int, Agreement], other: dict[int, Agreement]) -> Agreement | None:
    """With the figures of the entry that is less like it."""
    lesser = [min(one[at], other[at], key=lambda each: each.share) for at in one if at in other]
    return max((each for each in lesser if each.share >= _CLOSE), key=lambda each: each.share, default=None)
