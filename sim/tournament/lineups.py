"""Who sits with whom, and in which order round the table."""

import functools
import math
from itertools import combinations, permutations

import numpy as np

from sim.engine.chance import words

Seating = tuple[int, ...]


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
