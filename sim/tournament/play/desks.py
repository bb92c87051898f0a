"""Which process answers for each seat, and which games can be played apart from the others."""

from typing import NamedTuple

import numpy as np

from sim.tournament.schedule import Seatings

FEW_PROCESSES = 16  # that may as well all play at once


class Desks(NamedTuple):
    occupants: list[tuple[int, int]]  # a bot, and which of its appearances in a deal this desk takes
    of_seat: np.ndarray  # for each game and player


def desks_for(seatings: Seatings, is_hosted: np.ndarray) -> Desks:
    """Each appearance of a hosted bot in a deal gets its own process, so none sees a deal twice."""
    bots = seatings.bots.ravel()
    codes = bots
    if is_hosted.any():
        appearances = np.repeat(seatings.deals, seatings.bots.shape[1]) * len(is_hosted) + bots
        order = np.argsort(appearances, kind="stable")
        places = np.arange(len(bots))
        firsts = np.maximum.accumulate(places * (np.diff(appearances[order], prepend=-1) != 0))
        occurrence = np.empty_like(places)
        occurrence[order] = places - firsts
        codes = bots + len(is_hosted) * occurrence * is_hosted[bots]
    used = np.bincount(codes) > 0
    occupants = [divmod(code, len(is_hosted))[::-1] for code in np.flatnonzero(used).tolist()]
    return Desks(occupants, (np.cumsum(used, dtype=np.int32) - 1)[codes].reshape(seatings.bots.shape))


def groups_of(desks: Desks, is_hosted: np.ndarray) -> list[np.ndarray | slice]:
    """The games, in groups that share no process. In a round robin, a group is one rotation in one pod.

    Played one after another, the groups need few processes at once, and each of those gets larger batches.
    """
    has_process = is_hosted[[bot for bot, _ in desks.occupants]]
    if has_process.sum() <= FEW_PROCESSES:
        return [slice(None)]
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    # A built-in bot joins no groups, so its seat stands for one of the game's processes, or for a spare desk.
    spare = len(has_process)
    seats = np.where(has_process[desks.of_seat], desks.of_seat, spare)
    first = seats.min(axis=1)
    others = np.where(seats == spare, first[:, None], seats).ravel()
    ends = np.repeat(first, seats.shape[1]), others
    links = coo_array((np.ones(len(others), bool), ends), (spare + 1,) * 2)
    group = connected_components(links, directed=False)[1][first]
    order = np.argsort(group, kind="stable")
    return [*np.split(order, np.flatnonzero(np.diff(group[order])) + 1)]
