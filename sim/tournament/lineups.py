"""Who sits with whom, and in which order round the table."""

import functools
import math
from itertools import combinations, permutations

import numpy as np

from sim.engine.chance import words

Seating = tuple[int, ...]
_CANDIDATES, _EXCHANGES = 2048, 1000


def shuffled(count: int, key: int) -> np.ndarray:
    """A permutation that depends on `key` alone, not on a library's generator."""
    return np.argsort(words(np.arange(count, dtype=np.uint64) ^ np.uint64(key), 0), kind="stable")


def rotations(order: Seating) -> list[Seating]:
    """Those that copies make identical count once."""
    return list(dict.fromkeys(order[turn:] + order[:turn] for turn in range(len(order))))


def circular_orders(lineup: Seating) -> list[Seating]:
    """Each next to its mirror image, so that few deals already even out who follows whom."""
    orders = sorted({min(rotations(order)) for order in permutations(lineup)})
    return list(dict.fromkeys(each for order in orders for each in (order, min(rotations(order[::-1])))))


def lineups_with_copies(bots: int, players: int) -> list[Seating]:
    """With fewer bots than seats: as many copies of each as fit, and the spare seats in every way."""
    copies, spare = divmod(players, bots)
    return [tuple(sorted([*range(bots)] * copies + [*extra])) for extra in combinations(range(bots), spare)]


@functools.cache
def balanced_lineups(bots: int, players: int) -> np.ndarray:
    """Every line-up once. The next is always of the bots that have played least, then met least."""
    lineups = np.array(list(combinations(range(bots), players)))[shuffled(math.comb(bots, players), bots)]
    sits = np.zeros((len(lineups), bots), np.int64)
    np.put_along_axis(sits, lineups, 1, axis=1)
    wear, group, order = np.zeros(len(lineups), np.int64), np.arange(bots), []
    for _ in lineups:
        cost = wear
        if group.any():  # join the groups that have not met yet, where that is as fair
            joined = np.diff(np.sort(group[lineups], axis=1), axis=1).astype(bool).sum(axis=1)
            cost = wear - (joined << 20)
        chosen = int(cost.argmin())
        shared = sits[:, lineups[chosen]].sum(axis=1)
        wear += (shared << 24) + shared * (shared - 1) // 2
        wear[chosen] = 1 << 60
        met = np.isin(group, group[lineups[chosen]])
        group[met] = group[met].min()
        order.append(chosen)
    return lineups[order]


@functools.cache
def cyclic_lineups(bots: int, players: int) -> np.ndarray:
    """Line-ups for bots that sit in a ring, each to be played at every turn of the ring.

    How often two bots meet then depends only on how far apart they are. The next line-up is always one whose
    distances have been used least, so all pairs meet about equally often after any number of them.
    """
    keys = words(np.arange(_CANDIDATES * bots, dtype=np.uint64), bots).reshape(_CANDIDATES, bots)
    candidates = np.argsort(keys, axis=1, kind="stable")[:, :players]
    candidates[0] = np.arange(players)  # neighbours come first, and connect the whole ring
    distances = np.zeros((_CANDIDATES, bots), np.int64)
    for first, second in permutations(range(players), 2):
        distances[np.arange(_CANDIDATES), (candidates[:, first] - candidates[:, second]) % bots] += 1
    chosen = _fairest_first(distances, 2 * (bots - 1))
    _even_out(distances, chosen)
    return candidates[np.take(chosen, _fairest_first(distances[chosen], len(chosen)))]


def _fairest_first(distances: np.ndarray, count: int) -> list[int]:
    """From row 0 on, the rows that add least to the sum of the squares of the columns' totals."""
    cost, order = (distances**2).sum(axis=1), [0]
    while len(order) < count:
        cost += 2 * (distances @ distances[order[-1]])
        cost[order[-1]] += 1 << 40
        order.append(int(cost.argmin()))
    return order


def _even_out(distances: np.ndarray, chosen: list[int]) -> None:
    """Exchange rows for others that are as good or better, since a cycle repeats whatever is left uneven."""
    squares, totals = (distances**2).sum(axis=1), distances[chosen].sum(axis=0)
    for step in range(_EXCHANGES):
        if np.ptp(totals[1:]) == 0:
            return
        place = 1 + step % (len(chosen) - 1)
        totals -= distances[chosen[place]]
        cost = squares + 2 * (distances @ totals)
        cost[chosen[:place] + chosen[place + 1 :]] = 1 << 40
        best = np.flatnonzero(cost == cost.min())
        chosen[place] = int(best[step % len(best)])
        totals += distances[chosen[place]]
