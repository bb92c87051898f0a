"""Head-to-head results against what ratings predict, and the cycles that no ranking can describe.

Every pair is looked at, so each test allows for the number of pairs. docs/statistics.md explains the method.
"""

import math
from collections.abc import Mapping
from itertools import pairwise
from statistics import NormalDist

import numpy as np
import polars as pl

from sim.stats import estimates
from sim.stats.groups import components
from sim.stats.luce import Floats

FALSE_ALARMS = 0.01  # the chance that noise alone marks any pair of the field


def matchups(counts: pl.DataFrame, elo: Mapping[int, float]) -> pl.DataFrame:
    """`estimates.head_to_head`, with three more columns.

    `predicted` is the share that the ratings give `a`, and null where `elo` lacks one of the two.
    `lead` and `surprise` are 1 or -1 where the share is surely above or below a half and `predicted`, else 0.
    """
    sums = estimates.cells(counts, "head_to_head")
    first, second = (pl.col(bot).replace_strict(elo, default=None, return_dtype=pl.Float64) for bot in "ab")
    chance = FALSE_ALARMS / 2 / max(len(sums), 1)
    one_way = sums.with_columns(predicted=1 / (1 + 10 ** ((second - first) / 400))).select(
        "a", "b", "predicted", lead=_side(pl.lit(0.5), chance), surprise=_side(pl.col("predicted"), chance)
    )
    other_way = one_way.with_columns(
        -pl.col("lead", "surprise"), a=pl.col("b"), b=pl.col("a"), predicted=1 - pl.col("predicted")
    )
    judged = pl.concat([one_way, other_way])
    return estimates.head_to_head(counts).join(judged, on=["a", "b"], maintain_order="left")


def _side(share: pl.Expr, chance: float) -> pl.Expr:
    """A score test over deals. Their spread is taken about `share`, so a few alike ones prove nothing."""
    x, n, xx, xn, nn = (pl.col(name).cast(pl.Float64) for name in ("x", "n", "xx", "xn", "nn"))
    excess, seen = x - share * n, xx - 2 * share * xn + share**2 * nn
    # Near 0 or 1 the rare outcome may not have come yet: it can stay away where -log(chance) were expected.
    unseen = (math.log(chance) * (2 * share - 1)) ** 2 * nn / pl.col("deals")
    is_sure = excess**2 > NormalDist().inv_cdf(chance) ** 2 * seen + unseen
    return pl.when(is_sure).then(excess.sign()).otherwise(0).cast(pl.Int8)


def cycles(pairs: pl.DataFrame) -> list[tuple[int, ...]]:
    """Rings in which each bot surely leads the next: for each bot that is in any, its shortest.

    `pairs` is as `matchups` gives it. Short rings come first, then those whose narrowest lead is widest.
    """
    leads = pairs.filter(pl.col("lead") > 0)
    winners, losers = leads["a"].to_numpy(), leads["b"].to_numpy()
    size = max(winners.max(initial=0), losers.max(initial=0)) + 1
    share = np.zeros((size, size))
    share[winners, losers] = leads["value"].to_numpy()
    rings = set()
    group, _ = components(share > 0)
    for bot in np.flatnonzero(np.bincount(group)[group] > 1).tolist():
        ring = _shortest_ring(share, bot)
        first = ring.index(min(ring))
        rings.add((*ring[first:], *ring[:first]))
    return sorted(
        rings, key=lambda ring: (len(ring), -min(share[step] for step in pairwise(ring + ring[:1])), ring)
    )


def _shortest_ring(share: Floats, start: int) -> list[int]:
    """Breadth first. Of equally short ways to a bot, it keeps the one whose narrowest lead is widest."""
    came_from = np.full(len(share), -1)
    frontier, narrowest = np.array([start]), np.ones(1)
    while came_from[start] < 0:
        ways = np.minimum(share[frontier], narrowest[:, None]) * (came_from < 0)
        reached = np.flatnonzero(ways.any(axis=0))
        came_from[reached] = frontier[ways.argmax(axis=0)[reached]]
        frontier, narrowest = reached, ways.max(axis=0)[reached]
    ring = [int(came_from[start])]
    while ring[-1] != start:
        ring.append(int(came_from[ring[-1]]))
    return ring[::-1]
