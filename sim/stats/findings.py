"""Picks what is worth saying about a run's balance, at a family-wise level."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import NamedTuple, Protocol

from sim.estimate import Estimate
from sim.phrases import Verdict
from sim.stats.tallies import Tallies

LEVEL = 0.01
FEWEST_DEALS = 100  # below this, the far tails of an estimate are not Student's
MOST_FINDINGS = 6


class Weighed(Protocol):
    @property
    def weight(self) -> float:
        """See `weight_of`."""


class Finding(NamedTuple):
    """What a game's own lab found, in that game's words."""

    topic: str
    verdict: Verdict | str  # a lab may also give one whole sentence
    weight: float


class Question(NamedTuple):
    intervals: int  # that it looks at
    ask: Callable[[Tallies], Iterable[Weighed]]


def weight_of(ratio: float, notable: float) -> float:
    """How far a ratio is from 1, in steps of the ratio that a designer would begin to mind."""
    return abs(math.log(min(max(ratio, 1e-3), 1e3))) / math.log(notable)


def shows(estimate: Estimate, low: float = 0, high: float = 0) -> bool:
    return estimate.deals >= FEWEST_DEALS and estimate.is_beyond(low, high)


def findings(tallies: Tallies, questions: Sequence[Question]) -> list[Weighed]:
    """The weightiest first. Every interval is widened, by Bonferroni's rule, so that all hold at once."""
    intervals = max(1, sum(question.intervals for question in questions))
    widened = replace(tallies, z=NormalDist().inv_cdf(1 - LEVEL / 2 / intervals))
    found = [finding for question in questions for finding in question.ask(widened)]
    return sorted(found, key=lambda finding: -finding.weight)[:MOST_FINDINGS]
