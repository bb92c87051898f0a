"""The margins of strengths within a group, and of their differences. The deal is the sample."""

import math
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist

import numpy as np

from sim.stats.estimates import Z95, student
from sim.stats.evidence import Evidence
from sim.stats.groups import same
from sim.stats.luce import Floats, Ints, Mask, Tables, with_ridge

# The rule of three: what never happened in n deals may yet happen in 3 of every n.
_UNSEEN_SWEEPS = (3 / Z95) ** 2


@dataclass(frozen=True)
class Margins:
    seen: Floats  # the covariance, from the variation that occurred
    unseen: Floats  # and from what may yet occur
    deals: Floats  # those that the fit could use
    unvaried: Mask  # every deal gave the bot exactly its expected wins

    def of_ratings(self, z: float) -> Floats:
        return _margin(self.seen.diagonal(), self.unseen.diagonal(), self.deals, z)

    def of_differences(self, z: float) -> Floats:
        """[i, j]; it has a meaning only within a group."""
        fewer = np.minimum.outer(self.deals, self.deals)
        return _margin(_of_differences(self.seen), _of_differences(self.unseen), fewer, z)


def z_for_all_pairs(bots: int) -> float:
    """With it, the intervals of all differences between so many bots hold together at 95% (Bonferroni)."""
    return -NormalDist().inv_cdf(0.025 / max(1, math.comb(bots, 2)))


def find_margins(
    evidence: Evidence, tables: Tables, strength: Floats, group: Ints, centring: Floats
) -> Margins:
    """Sandwich margins of `centring @ strength`, for `tables` that each seat bots of one group only."""
    chances = tables.chances(strength)
    information = tables.information(chances, tables.games)
    # A group's common level is free. Any value for it makes the matrix invertible, and centring drops it.
    level = same(group) * np.maximum(same(group) @ information.diagonal(), 1) / np.bincount(group)[group] ** 2
    inverse = centring @ np.linalg.inv(with_ridge(information + level)) @ centring.T

    deals = evidence.deals(tables.seated)
    scatter = evidence.scatter(tables, chances)
    return Margins(
        seen=inverse @ scatter @ inverse,
        unseen=inverse @ _unseen_scatter(tables, chances, inverse, deals) @ inverse,
        deals=deals,
        unvaried=scatter.diagonal() < 1e-11 * information.diagonal(),
    )


def games_per_deal(tables: Tables, deals: Floats) -> Floats:
    """For each bot, the mean number of rated games in one of its deals, and at least 1."""
    return np.maximum(tables.sum_by_bot(tables.seated * tables.games) / np.maximum(deals, 1), 1)


def _unseen_scatter(tables: Tables, chances: Floats, inverse: Floats, deals: Floats) -> Floats:
    """The scatter that a few deals would bring if one bot won all the games of each.

    The scatter that was seen is too small where few deals differ, and where a rating rests on one deal
    and so fits it exactly. A line-up's weight here is the leverage of one of its deals.
    """
    games = (games_per_deal(tables, deals)[tables.bots] * tables.seated).max(axis=0)
    variance = _of_differences(inverse)
    leverage = np.zeros_like(games)
    for i, j in combinations(range(len(tables.bots)), 2):
        leverage += games * chances[i] * chances[j] * variance[tables.bots[i], tables.bots[j]]
    return tables.information(chances, tables.games * games * np.minimum(_UNSEEN_SWEEPS * leverage, 1))


def _of_differences(covariance: Floats) -> Floats:
    return np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance


def _margin(seen: Floats, unseen: Floats, deals: Floats, z: float) -> Floats:
    freedom = np.maximum(deals - 1, 1)
    sandwich = student(freedom, z) ** 2 * seen * (freedom + 1) / freedom
    return np.sqrt(np.maximum(sandwich, z**2 * unseen).clip(min=0))
