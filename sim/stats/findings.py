"""For a game's lab that words its own findings, in a function `questions`. They follow the report card."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sim.estimate import Estimate
from sim.phrases import Verdict
from sim.stats.grading import FEWEST_DEALS
from sim.stats.tallies import Tallies


class Finding(NamedTuple):
    topic: str
    verdict: Verdict | str  # or one whole sentence
    weight: float  # see `weight_of`


class Question(NamedTuple):
    intervals: int  # that it looks at
    ask: Callable[[Tallies], Iterable[Finding]]


def weight_of(ratio: float, notable: float) -> float:
    """How far a ratio is from 1, in steps of the ratio that a designer would begin to mind."""
    return abs(math.log(min(max(ratio, 1e-3), 1e3))) / math.log(notable)


def shows(estimate: Estimate, low: float = 0, high: float = 0) -> bool:
    return estimate.deals >= FEWEST_DEALS and estimate.is_beyond(low, high)
