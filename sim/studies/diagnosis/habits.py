"""What a bot typically does wrong in one situation, and when."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.engine.coaching.situations import Situation
from sim.studies.diagnosis.result import Habit, Tally
from sim.studies.diagnosis.watching import Watched

_DECISIONS, _MISTAKES = 2000, 100  # it reads on until it has seen this many of both
_MOST_HABITS, _MOST_CLUES = 2, 2
_LESS_TELLING = 0.7  # a vaguer contrast counts for this much of the one before it
_LEAST_SHARE = 0.15  # of the mistakes, for a second habit or a further clue


class Found(NamedTuple):
    habit: Habit
    places: list[int]  # of its mistakes among the watched decisions, where its clues hold


def habits_in(watched: Watched, situation: Situation) -> list[Found]:
    """The contrast that tells most, then the one that tells most of the rest."""
    own, others = watched.game.module("situations"), watched.other_moves(situation)
    mistakes = watched.mistakes(situation)
    last = max([*list(others)[:_DECISIONS][-1:], *mistakes[:_MISTAKES][-1:]], default=-1)
    places = [place for place in others if place <= last]
    views = dict(zip(places, watched.game.views(watched.rows[places], watched.rules), strict=True))

    def contrasts(place: int, other: int) -> list[str]:
        return own.contrasts(views[place], int(watched.moves[place]), int(other))

    said = {place: contrasts(place, watched.better[place]) for place in mistakes if place <= last}
    found = []
    for words in _most_telling(list(said.values())):
        choices = [at for at in places if any(words in contrasts(at, other) for other in others[at])]
        is_wrong = np.array([words in said.get(at, ()) for at in choices])
        clues, holds = _clues(own.CLUES, [views[at] for at in choices], is_wrong)
        habit = Habit(words=words, overall=_tally(is_wrong), clues=clues, with_clues=_tally(is_wrong[holds]))
        found.append(Found(habit, np.array(choices)[is_wrong & holds].tolist()))
    return found


def _tally(is_wrong: np.ndarray) -> Tally:
    return Tally(wrong=int(is_wrong.sum()), of=len(is_wrong))


def _most_telling(said: list[list[str]]) -> list[str]:
    chosen: list[str] = []
    while len(chosen) < _MOST_HABITS:
        left = [own for own in said if set(chosen).isdisjoint(own)]
        weights = defaultdict[str, float](float)
        for own in left:
            for rank, contrast in enumerate(own):
                weights[contrast] += _LESS_TELLING**rank
        best = max(weights, key=weights.__getitem__, default="")
        if not best or (chosen and sum(best in own for own in left) < _LEAST_SHARE * len(said)):
            break
        chosen.append(best)
    return chosen


def _clues(
    known: Mapping[tuple[str, str], Callable[[Any], bool]], views: Sequence[Any], is_wrong: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """Those under which a change of habit would mend most moves and spoil fewest, and where they all hold."""
    truths: dict[str, np.ndarray] = {}
    for (words, opposite), test in known.items():
        truths[words] = np.array(list(map(test, views)), bool)
        truths[opposite] = ~truths[words]

    def worth(holds: np.ndarray) -> int:
        return int((holds & is_wrong).sum() - (holds & ~is_wrong).sum())

    chosen, everywhere = list[str](), np.ones(len(views), bool)
    holds, least = everywhere, max(10, _LEAST_SHARE * is_wrong.sum())
    while truths and len(chosen) < _MOST_CLUES:
        best = max(truths, key=lambda words: worth(holds & truths[words]))
        if worth(holds & truths[best]) < worth(holds) + least:
            break
        chosen, holds = [*chosen, best], holds & truths[best]
    return (chosen, holds) if worth(holds) >= least else ([], everywhere)
