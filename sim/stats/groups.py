"""Who can be compared with whom, and the ratings of bots that the likelihood sends to infinity.

A *group* is a largest set of bots in which wins lead from each to every other. An *island* is a set of
groups linked by games; each island has one *main* group, and its other bots are *outsiders*.
"""

import math
from dataclasses import dataclass
from itertools import permutations
from statistics import NormalDist

import numpy as np

from sim.stats.luce import Floats, Ints, Mask, Tables, fit


@dataclass(frozen=True)
class Groups:
    """Groups and islands are labelled by the index of one of their bots."""

    reaches: Mask  # [i, j]: i is j, or a chain of wins leads from i to j
    group: Ints
    island: Ints
    main: Mask
    winless: Mask  # lost a rated game, and never won

    @property
    def below_main(self) -> Mask:
        return self._own_main_in(self.reaches.T)

    @property
    def above_main(self) -> Mask:
        return self._own_main_in(self.reaches)

    def _own_main_in(self, related: Mask) -> Mask:
        return (related & same(self.island) & self.main).any(axis=1) & ~self.main


def same(labels: Ints) -> Mask:
    return labels[:, None] == labels


def find_groups(tables: Tables, ranked: Mask, name_order: Ints) -> Groups:
    beaten = _wins_against(tables, tables.wins)
    wins = tables.sum_by_bot(tables.wins)
    winless = beaten.any(axis=0) & (wins == 0)
    group, reaches = components(beaten > 0)
    # A winless bot links nobody: else adding one would change the others' ratings.
    met = (beaten + beaten.T > 0) & ~winless & ~winless[:, None]
    island, _ = components(met)
    losses_by_island = same(island) @ beaten[:, winless]
    island[winless] = island[name_order[losses_by_island[name_order].argmax(axis=0)]]

    together = same(group)
    merits = ((together & ranked).sum(axis=1), together.sum(axis=1), (reaches & ~winless).sum(axis=1))
    main = np.zeros_like(winless)
    for label in np.unique(island):
        members = name_order[((island == label) & ~winless)[name_order]]
        main |= together[max(members, key=lambda bot: [merit[bot] for merit in merits])]
    return Groups(reaches, group, island, main, winless)


def _wins_against(tables: Tables, wins: Floats) -> Floats:
    """[i, j]: the wins of i in line-ups with j. Where i had more seats, they count for less."""
    beaten = np.zeros((tables.bot_count, tables.bot_count))
    per_seat = wins / np.maximum(tables.copies, 1)
    for winner, loser in permutations(range(len(tables.bots)), 2):
        seats = np.minimum(tables.copies[winner], tables.copies[loser])
        beaten += tables.sum_by_pair(winner, loser, per_seat[winner] * seats)
    return beaten


def components(steps: Mask) -> tuple[Ints, Mask]:
    """The first bot of each bot's strongly connected component, and [i, j]: steps lead from i to j."""
    from scipy.sparse import csgraph  # slow to import, and many commands rate nobody

    count, label = csgraph.connected_components(steps.astype(float), connection="strong")
    between = np.zeros((count, count), bool)
    between[tuple(label[ends] for ends in steps.nonzero())] = True
    reaches = np.isfinite(csgraph.shortest_path(between.astype(float), unweighted=True))
    return np.unique(label, return_index=True)[1][label], reaches[np.ix_(label, label)]


def is_in_chain(groups: Groups, ranked: Mask) -> Mask:
    """On an island where no two bots have beaten each other, and wins lead on through a third."""
    lone = groups.main & (same(groups.group).sum(axis=1) == 1)
    link = ranked & ~groups.main & ~groups.winless
    return (same(groups.island) & lone).any(axis=1) & (same(groups.island) & link).any(axis=1)


def place_outsiders(tables: Tables, groups: Groups, strength: Floats, in_chain: Mask) -> Floats:
    """Shifts each group of outsiders to a finite place, holding the main groups fixed.

    Each outsider is granted one drawn game, spread over its line-ups. Winless bots come last, so that
    they move nobody else. A chain has no bot that could stay fixed, so all of it is treated alike.
    """
    last = groups.winless & ~in_chain
    for moving, present in ((in_chain | ~groups.main & ~last, ~last), (last, None)):
        if not moving.any():
            continue
        at_home = groups.island[tables.bots] == tables.winners_label(groups.island)
        kept = tables.keeping(at_home if present is None else at_home & present[tables.bots])
        mixed = kept.seated & (groups.group[kept.bots] != kept.winners_label(groups.group))
        kept = kept.lineups(mixed.any(axis=0) & (kept.seated & moving[kept.bots]).any(axis=0))
        games_of_bot = kept.sum_by_bot(kept.seated * kept.games)
        fewest = np.where(kept.seated & moving[kept.bots], games_of_bot[kept.bots], np.inf).min(axis=0)
        draw = kept.games / fewest * kept.copies / kept.copies.sum(axis=0)
        moves = (groups.group[:, None] == np.unique(groups.group[moving & ~groups.main])).astype(float)
        strength = fit(Tables(kept.bot_count, kept.bots, kept.copies, kept.wins + draw), strength, moves)
    return strength


def one_sided_bounds(
    tables: Tables, strength: Floats, bots: Mask, rivals: Mask, games_per_deal: Floats, side: int, z: float
) -> Floats:
    """The strength at which a clean sweep between each of `bots` and the `rivals` is as rare as `z`.

    `side` is +1 for the upper bound of bots that were swept, and -1 for the lower bound of bots that
    swept. The games of a deal count as one, since they may all hang on the same luck.
    """
    bound = np.full(tables.bot_count, side * np.inf)
    if not bots.any():
        return bound
    tables = tables.lineups((tables.seated & bots[tables.bots]).sum(axis=0) > 0)
    against = tables.keeping(rivals[tables.bots])
    rival_strength = np.logaddexp.reduce(
        np.where(against.seated, strength[tables.bots] + np.log(np.maximum(tables.copies, 1)), -np.inf)
    )
    place, lineup = np.nonzero(tables.seated & bots[tables.bots] & against.seated.any(axis=0))
    bot = tables.bots[place, lineup]
    trials = (against.games[lineup] + tables.wins[place, lineup]) / games_per_deal[bot]
    handicap = np.log(tables.copies[place, lineup]) - rival_strength[lineup]

    # Bisection on the distance from the estimate. Where even the farthest is plausible, none is claimed.
    farthest = 32.0
    near, far = np.zeros(tables.bot_count), np.full(tables.bot_count, farthest)
    upset_log_odds = side * (strength[bot] + handicap)
    for _ in range(30):
        middle = (near + far) / 2
        surprise = np.bincount(bot, trials * np.logaddexp(0, upset_log_odds + middle[bot]), len(middle))
        near, far = np.where(surprise < _surprise(z), (middle, far), (near, middle))
    return np.where(far < farthest, strength + side * far, bound)


def _surprise(z: float) -> float:
    """A one-sided bound misses as often as one end of an interval."""
    return -math.log(NormalDist().cdf(-z))


def least_sweep_leads(tables: Tables, groups: Groups, games_per_deal: Floats, z: float) -> Floats:
    """[i, j]: a lower bound on the lead of i over a bot j of a lower group, from their own games alone."""
    apart = ~same(groups.group)
    lower = tables.seated & (groups.group[tables.bots] != tables.winners_label(groups.group))
    tables = tables.lineups(lower.any(axis=0))
    trials = _wins_against(tables, tables.wins) / np.maximum.outer(games_per_deal, games_per_deal)
    with np.errstate(divide="ignore", over="ignore"):
        return np.where(apart, -np.log(np.expm1(_surprise(z) / trials)), -np.inf)
