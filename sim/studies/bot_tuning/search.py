"""Looks for the best values with CMA-ES: it draws candidates from a cloud, and moves that to the winners."""

from collections.abc import Sequence

import numpy as np

from sim.engine.chance import secret
from sim.parameters import Values
from sim.studies.bot_tuning.ranges import Range
from sim.studies.bot_tuning.standings import Compare, distinct, standings_of
from sim.tournament.trials.playing import MOST_VARIANTS

_FIRST_WIDTH = 0.3  # of each range
_OVERHANG = 0.1  # places beyond a range stand for its end, so that the cloud can settle there


class Search:
    def __init__(self, ranges: Sequence[Range], seed: str) -> None:
        from cmaes import CMA  # it loads scipy

        self._ranges = ranges
        self._optimiser = CMA(
            np.array([each.place_of(each.start) for each in ranges]),
            _FIRST_WIDTH,
            bounds=np.tile([-_OVERHANG, 1 + _OVERHANG], (len(ranges), 1)),
            seed=int(secret(seed, "tuning")[0]) % 2**32,
            population_size=min(MOST_VARIANTS, 12 + len(ranges)),
        )
        self._centres: list[np.ndarray] = []
        self._winners: list[np.ndarray] = []
        self._doubts = np.ones(len(ranges))

    def generations(self, games: int) -> list[int]:
        """The games of each. Their number grows slowly, since each one starts new hosts."""
        size = self._optimiser.population_size
        count = max(1, round(0.8 * (games / size) ** (1 / 3)))
        weights = [count + 4 * number for number in range(count)]
        return [games * weight // sum(weights) for weight in weights]

    def play_generation(self, games: int, compare: Compare) -> None:
        places = [self._optimiser.ask() for _ in range(self._optimiser.population_size)]
        candidates = [
            {each.name: each.value_at(at) for each, at in zip(self._ranges, place, strict=True)}
            for place in places
        ]
        if len(distinct(candidates)) > 1:
            standings = standings_of(candidates, games, compare)
            losses = [-standings.share(each) for each in candidates]
        else:
            losses = [0.0] * len(candidates)
        self._optimiser.tell(list(zip(places, losses, strict=True)))
        self._doubts = np.std(places, axis=0)
        self._winners.append(places[int(np.argmin(losses))])
        self._centres.append(self._optimiser.mean.copy())

    @property
    def best(self) -> Values | None:
        """The cloud's centre, which averages out more luck than any one winner. None before a generation."""
        return self._rounded(self._centres[-1]) if self._centres else None

    def finalists(self) -> list[Values]:
        """The winners are among them, because the centre may lie in a dip between two peaks."""
        recent = np.mean(self._centres[len(self._centres) * 2 // 3 :], axis=0)
        return [self._rounded(place) for place in (self._centres[-1], recent, *self._winners[-2:])]

    def _rounded(self, place: np.ndarray) -> Values:
        columns = zip(self._ranges, place, self._doubts, strict=True)
        return {each.name: each.rounded_at(at, doubt) for each, at, doubt in columns}
