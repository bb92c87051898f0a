"""Chooses the few situations that seem to cost most. docs/statistics.md explains the steps."""

from collections.abc import Callable, Iterable, Mapping

from sim.engine.coaching.situations import Situation
from sim.estimate import Estimate
from sim.studies.diagnosis.watching import Watched

Gains = Mapping[Situation, Estimate]
Measure = Callable[[list[Situation]], Gains]  # on deals of its own

MOST_SUSPECTS = 4
# At most so much of a loss may lie outside the circumstance that it is put down to.
_SMALL_SHARE, _SMALL_ELO = 0.25, 15
_ENOUGH_TO_PLACE = 20  # disagreements, all in one circumstance


class Suspects:
    def __init__(self, watched: Watched) -> None:
        self._watched, own = watched, watched.game.module("situations")
        self._kinds = [Situation((kind,)) for kind in range(len(own.KINDS))]
        self._joint = [Situation(kinds) for kinds in own.JOINT_KINDS.values()]
        self._sides = range(2 * len(own.CIRCUMSTANCES))
        self.everything = Situation(tuple(range(len(own.KINDS))))
        self.surveyed: Gains = {}

    def find(self, survey: Measure, look_closer: Measure) -> list[Situation]:
        self.surveyed = survey(
            self._arising([*self._kinds, *self._joint, *self._with_halves(self.everything)])
        )
        suspects = self._costliest_kinds()
        closer = look_closer(self._arising(part for each in suspects for part in self._with_halves(each)))
        return [*self._across_kinds(suspects), *(self._narrowed(each, closer) for each in suspects)]

    def _arises(self, situation: Situation) -> bool:
        """Where the bot always agrees with the coach, there is nothing to gain."""
        return len(self._watched.disagreements(situation)) > 0

    def _arising(self, situations: Iterable[Situation]) -> list[Situation]:
        return list(dict.fromkeys(filter(self._arises, situations)))

    def _with_halves(self, whole: Situation) -> list[Situation]:
        return [whole, *(whole._replace(circumstance=side) for side in self._sides)]

    def _costliest_kinds(self) -> list[Situation]:
        gains = self.surveyed
        kinds = [each for each in self._kinds if each in gains]
        for joint in (each for each in self._joint if each in gains):
            parts = [each for each in kinds if each.kinds[0] in joint.kinds]
            if gains[joint].is_above(sum(max(0, gains[each].value) for each in parts)):
                kinds = [joint, *(each for each in kinds if each not in parts)]
        # The last step decides what is clear, so a doubtful one may go on.
        likely = [each for each in kinds if gains[each].value + (gains[each].low or 0) > 0]
        return sorted(likely, key=lambda each: -gains[each].value)[:MOST_SUSPECTS]

    def _across_kinds(self, suspects: list[Situation]) -> list[Situation]:
        """A circumstance that holds nearly all of the loss, and clearly more of it than any one kind."""
        largest = max((self.surveyed[each].value for each in suspects), default=0)
        found = self._narrowed(self.everything, self.surveyed)
        return [found] if found != self.everything and self.surveyed[found].is_above(largest) else []

    def _narrowed(self, whole: Situation, gains: Gains) -> Situation:
        _, *halves = self._with_halves(whole)
        holding = [
            half for half in halves if half in gains and self._holds_the_loss(half, gains[whole], gains)
        ]
        return min(holding, key=self._watched.agreements, default=whole)

    def _holds_the_loss(self, half: Situation, whole: Estimate, gains: Gains) -> bool:
        """Both tests are needed: a card that is taken early may pay only if it is played well late."""
        assert half.circumstance is not None
        watched, other = self._watched, half._replace(circumstance=half.circumstance ^ 1)
        if not gains[half].is_above(0) or gains[half].value < (1 - _SMALL_SHARE) * whole.value:
            return False
        if other not in gains:
            goes_without_saying = watched.agreements(half) > 0 == watched.agreements(other)
            return len(watched.disagreements(half)) >= _ENOUGH_TO_PLACE and not goes_without_saying
        most = min(_SMALL_ELO, _SMALL_SHARE * gains[half].value)
        return not gains[other].is_above(0) and gains[other].times(-1).is_above(-most)
