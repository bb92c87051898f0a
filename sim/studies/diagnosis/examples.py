"""What a bot typically does wrong in one situation, and positions that show it."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from sim.engine.chance import secret, word, words
from sim.engine.coaching.policies import moves_of
from sim.engine.coaching.situations import Situation
from sim.engine.rollouts import win_shares
from sim.studies.diagnosis.result import Example, Habit
from sim.studies.diagnosis.watching import Watched

_ASKINGS = 8  # the coach may mix its moves, and one that it sometimes makes is no mistake
_MOST_HABITS, _MOST_EXAMPLES = 2, 3
_LESS_TELLING = 0.7  # a vaguer contrast counts for this much of the one before it
_LEAST_SHARE = 0.15  # of the mistakes, for a second habit
_CANDIDATES, _IMAGINED_GAMES = 16, 150


class Mistakes(NamedTuple):
    number: int
    habits: list[Habit]
    examples: list[Example]


def mistakes_in(watched: Watched, situation: Situation) -> Mistakes:
    places = _firm(watched, watched.disagreements(situation))
    habits = _habits(watched, places)
    # Each habit's costliest position comes first, then the others of the main one.
    ranked = [_by_cost(watched, own[:: -(-len(own) // _CANDIDATES)]) for own in habits.values()]
    chosen = [own[0] for own in ranked] + (ranked[0][1:] if ranked else [])
    return Mistakes(
        len(places),
        [Habit(words=said, count=len(own)) for said, own in habits.items()],
        [_example(watched, place) for place in list(dict.fromkeys(chosen))[:_MOST_EXAMPLES]],
    )


def _firm(watched: Watched, places: np.ndarray) -> list[int]:
    """Those where the coach never makes the bot's move, or all if there are none such."""
    rows, keys = watched.rows[places], watched.places["key"][places]
    asked = [moves_of(watched.coach, rows, watched.rules, words(keys, time)) for time in range(_ASKINGS)]
    is_firm = (np.array(asked) != watched.moves[places]).all(axis=0)
    return (places[is_firm] if is_firm.any() else places).tolist()


def _habits(watched: Watched, places: list[int]) -> dict[str, list[int]]:
    """The contrast that tells most, then the one that tells most of the rest. Each with its mistakes."""
    contrasts, views = (
        watched.game.module("situations").contrasts,
        watched.game.views(watched.rows[places], watched.rules),
    )
    said = {
        place: contrasts(view, int(watched.moves[place]), int(watched.better[place]))
        for place, view in zip(places, views, strict=True)
    }
    habits: dict[str, list[int]] = {}
    left = dict(said)
    while len(habits) < _MOST_HABITS and len(left) > _LEAST_SHARE * len(places):
        weights = defaultdict[str, float](float)
        for own in left.values():
            for rank, contrast in enumerate(own):
                weights[contrast] += _LESS_TELLING**rank
        best = max(weights, key=weights.__getitem__, default="")
        if not best or (habits and sum(best in own for own in left.values()) < _LEAST_SHARE * len(places)):
            break
        habits[best] = [place for place, own in said.items() if best in own]
        left = {place: own for place, own in left.items() if best not in own}
    return habits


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
