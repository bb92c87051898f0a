"""Which parameters matter: each is moved alone, to its start and to the ends of its range."""

import itertools
import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sim.estimate import Estimate
from sim.parameters import Value, Values
from sim.studies.bot_tuning.ranges import Range
from sim.studies.bot_tuning.standings import Compare, Standings, distinct
from sim.tournament.trials.playing import MOST_VARIANTS

NEGLIGIBLE = 10.0  # Elo
_FEWEST_DEALS = 30  # for an interval that can be trusted
_RANGES_A_TRIAL = (MOST_VARIANTS - 1) // 3

Matters = Literal["yes", "no", "unclear"]


class Effect(NamedTuple):
    """The clearest difference between two values tried. If none is clear, the one that may be largest."""

    difference: Estimate
    better: Value
    worse: Value
    improvement: Value | None  # a value that clearly beats the search's

    @property
    def matters(self) -> Matters:
        if self.difference.is_above(0):
            return "yes"
        return "no" if (self.difference.high or 0) <= NEGLIGIBLE else "unclear"


def measure_effects(ranges: Sequence[Range], best: Values, games: int, compare: Compare) -> dict[str, Effect]:
    """Nothing, if the games are too few."""
    groups = [ranges[first : first + _RANGES_A_TRIAL] for first in range(0, len(ranges), _RANGES_A_TRIAL)]
    trials = [distinct([moved for each in group for moved in _moved(best, each)]) for group in groups]
    deals = games // sum(map(len, trials))
    if deals < _FEWEST_DEALS:
        return {}
    comparisons = sum(math.comb(len(_moved(best, each)), 2) for each in ranges)
    effects: dict[str, Effect] = {}
    for group, candidates in zip(groups, trials, strict=True):
        standings = Standings(candidates, compare(candidates, deals))
        effects |= {each.name: _effect(each, best, standings, comparisons) for each in group}
    return effects


def _moved(best: Values, span: Range) -> list[Values]:
    return distinct([best, *(best | {span.name: value} for value in (span.start, span.low, span.high))])


def _effect(span: Range, best: Values, standings: Standings, comparisons: int) -> Effect:
    tried, name = _moved(best, span), span.name
    leader = max(tried, key=standings.share)
    improvement = leader[name] if standings.gain(leader, best, comparisons).is_above(0) else None
    pairs = [
        Effect(standings.gain(one, other, comparisons), one[name], other[name], improvement)
        for one, other in itertools.permutations(tried, 2)
    ]
    clear = [each for each in pairs if each.matters == "yes"]
    if clear:
        return max(clear, key=lambda each: each.difference.low or 0)
    return max(pairs, key=lambda each: each.difference.high or 0)
