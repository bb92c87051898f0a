"""Positions that show a bot's habits."""

from collections.abc import Sequence

import numpy as np

from sim.engine.chance import secret, word, words
from sim.engine.rollouts import win_shares
from sim.studies.diagnosis.result import Example
from sim.studies.diagnosis.watching import Watched

_MOST_EXAMPLES = 3
_CANDIDATES, _IMAGINED_GAMES = 16, 150


def examples_of(watched: Watched, by_habit: Sequence[list[int]]) -> list[Example]:
    """From each habit's mistakes the costliest, then more of the first habit's."""
    ranked = [_by_cost(watched, own[:: -(-len(own) // _CANDIDATES)]) for own in by_habit]
    chosen = [own[0] for own in ranked] + (ranked[0][1:] if ranked else [])
    return [_example(watched, place) for place in list(dict.fromkeys(chosen))[:_MOST_EXAMPLES]]


def _by_cost(watched: Watched, places: list[int]) -> list[int]:
    if not watched.game.can_imagine:
        return places

    def cost(place: int) -> float:
        key = np.uint64(word(secret(watched.seed, "examples")[0], place))
        row, keys = (
            watched.rows[place : place + 1],
            words(np.arange(_IMAGINED_GAMES, dtype=np.uint64) ^ key, 0),
        )
        better, own = (
            win_shares(watched.game, row, watched.rules, int(moves[place]), watched.coach, keys).mean()
            for moves in (watched.better, watched.moves)
        )
        return float(better - own)

    return sorted(places, key=cost, reverse=True)


def _example(watched: Watched, place: int) -> Example:
    game, seat, earlier, move, _ = watched.places[place].item()
    better = int(watched.better[place])
    return Example(game=game, seat=seat, earlier=list(watched.logs[game][:earlier]), move=move, better=better)
