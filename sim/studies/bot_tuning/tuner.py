"""The stages of a tuning. Each plays deals of its own, so the luck of one cannot flatter the next."""

from collections.abc import Sequence

from sim.estimate import Estimate
from sim.parameters import Values
from sim.studies.bot_tuning.effects import Effect, Matters, measure_effects
from sim.studies.bot_tuning.ranges import Range
from sim.studies.bot_tuning.search import Search
from sim.studies.bot_tuning.standings import Compare, distinct, standings_of

# Of all games, in per cent. The confirmation gets the rest.
_SEARCH, _FINALISTS, _EFFECTS, _RESTORING = 62, 7, 15, 5
CONFIRMATION = 100 - _SEARCH - _FINALISTS - _EFFECTS - _RESTORING
_PRICE_OF_RESTORING = 3.0  # the Elo that may seem to be lost by leaving parameters at their start


class Tuner:
    """`best` and `effects` hold what is known so far, also after an interrupt."""

    def __init__(self, ranges: Sequence[Range], seed: str, compare: Compare) -> None:
        self.start: Values = {each.name: each.start for each in ranges}
        self.best, self.effects = self.start, dict[str, Effect]()
        self._ranges, self._seed, self._compare = ranges, seed, compare

    def choose(self, games: int) -> None:
        """Of `games`, it leaves the confirmation its share."""
        search = Search(self._ranges, self._seed)
        for generation in search.generations(games * _SEARCH // 100):
            search.play_generation(generation, self._compare)
            self.best = search.best or self.best
        self.best = self._first_good([self.start, *search.finalists()], games * _FINALISTS // 100, 0.0)
        self.effects = measure_effects(self._ranges, self.best, games * _EFFECTS // 100, self._compare)
        # Parameters that matter little one by one may matter together, so the whole is tried again.
        simplest_first = [self._restored("no", "unclear"), self._restored("no"), self._restored(), self.best]
        self.best = self._first_good(simplest_first, games * _RESTORING // 100, _PRICE_OF_RESTORING)

    def confirm(self, games: int) -> Estimate:
        """The gain of `best`."""
        if self.best == self.start:
            return Estimate(0.0, 0.0, 0.0)
        return standings_of([self.start, self.best], games, self._compare).gain(self.best, self.start)

    def _restored(self, *kinds: Matters) -> Values:
        """With the improvements that were found, and the parameters of these kinds at their start."""
        values = dict(self.best)
        for name, effect in self.effects.items():
            if effect.matters in kinds:
                values[name] = self.start[name]
            elif effect.improvement is not None:
                values[name] = effect.improvement
        return values

    def _first_good(self, candidates: list[Values], games: int, tolerance: float) -> Values:
        """The first that is within `tolerance` Elo of the best."""
        if len(distinct(candidates)) == 1:
            return candidates[0]
        standings = standings_of(candidates, games, self._compare)
        leader = max(candidates, key=standings.share)
        return next(each for each in candidates if standings.gain(leader, each).value <= tolerance)
