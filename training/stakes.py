"""What the end of a round is worth to each seat, given the tiles."""

import functools
import itertools
from types import SimpleNamespace

import numpy as np

from sim.engine import bits
from sim.games.chip_trick import rules
from sim.games.chip_trick.game import GAME

GOAL = 3
ENDINGS = 16  # a round's ending is the set of seats that earn a tile

# A rough model of later rounds: the weight of each further seat in a tie, and of the house against a player.
_TIE, _HOUSE = 0.1, 0.2


@functools.cache
def win_chances(players: int, tiles: tuple[int, ...]) -> np.ndarray:
    """Each seat's share of the win, between equal players."""
    seats = len(tiles)
    if max(tiles) >= GOAL:
        state = SimpleNamespace(players=players, seats=seats, tiles=tiles)
        winners = rules.winners(state, SimpleNamespace(tiles_to_win=GOAL))
        return np.array([bits.has(winners, seat) for seat in range(seats)]) / bits.count(winners)
    endings = range(1, 1 << seats)
    weights = [_TIE ** bits.count(ending) * _HOUSE ** bits.has(ending, players) for ending in endings]
    return np.average([_after(players, tiles, ending) for ending in endings], axis=0, weights=weights)


def _after(players: int, tiles: tuple[int, ...], ending: int) -> np.ndarray:
    return win_chances(players, tuple(own + bits.has(ending, seat) for seat, own in enumerate(tiles)))


@functools.cache
def stakes(players: int) -> tuple[np.ndarray, np.ndarray]:
    """Every standing in tiles, and for each, seat and ending the change in that seat's chance to win.

    The unit is what earning the tile alone is worth, so a seat that is far behind learns as keenly.
    """
    seats = GAME.seats(players)
    standings = list(itertools.product(range(GOAL), repeat=seats))
    rewards = np.zeros((len(standings), seats, ENDINGS), np.float32)
    for tiles, reward in zip(standings, rewards, strict=True):
        for ending in range(1, 1 << seats):
            reward[:, ending] = _after(players, tiles, ending) - win_chances(players, tiles)
        alone = reward[:, 1 << np.arange(seats)]
        reward /= np.ptp(alone, axis=1, keepdims=True)
    return np.array(standings, np.int8), rewards
