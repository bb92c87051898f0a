"""A designer's wishes, as ranges that measures must lie in."""

import math
import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from sim.engine.game import Game
from sim.errors import InvalidOptionError, Option
from sim.estimate import Estimate
from sim.stats.grading import FEWEST_DEALS
from sim.stats.seating import GAP_LIMITS
from sim.studies.rule_search.measures import ROUNDS, SEAT_GAP, SHARED_WINS, SOLO_WINS, Measures
from sim.studies.rule_search.request import RuleSearchRequest

_NUMBER = r"(\d{1,6}(?:[.,]\d{1,6})?)\s*%?"
_RANGE = re.compile(rf"\s*{_NUMBER}\s*(?:(?:[-\u2013]|to)\s*{_NUMBER}\s*)?")
_ROUNDS_WITHIN, _SOLO_WITHIN = 0.1, 5  # of a single number: a share of it, and percentage points
_LEAST_SHARED = 0.005  # fewer than this are few enough


class Outcome(IntEnum):
    REACHED = 0
    UNSURE = 1
    MISSED = 2


class Goal(NamedTuple):
    measure: str
    low: float  # 0 for a goal that is "at most"
    high: float

    def miss(self, value: float) -> float:
        """Below 1 within the range, and 0 at its best."""
        if not self.low:
            return value / self.high
        return abs(value - (self.low + self.high) / 2) / ((self.high - self.low) / 2)

    def outcome(self, estimate: Estimate | None) -> Outcome:
        if not estimate or estimate.deals < FEWEST_DEALS:
            return Outcome.UNSURE
        # Where no game differed, as in a fixed number of rounds, there is no interval.
        low, high = (estimate.value if end is None else end for end in estimate[1:3])
        if self.low <= low and high <= self.high:
            return Outcome.REACHED
        return Outcome.MISSED if high < self.low or low > self.high else Outcome.UNSURE


def miss_of(goals: Sequence[Goal], measures: Measures) -> float:
    """That of the goal which is furthest off."""
    return max(
        goal.miss(measures[goal.measure].value) if goal.measure in measures else math.inf for goal in goals
    )


def outcome_of(goals: Sequence[Goal], measures: Measures) -> Outcome:
    return max(goal.outcome(measures.get(goal.measure)) for goal in goals)


def fewer_shared_wins(now: Measures) -> Goal:
    return Goal(SHARED_WINS, 0, max(_LEAST_SHARED, now[SHARED_WINS].value / 2))


def stated_goals(request: RuleSearchRequest, game: Game, players: int) -> list[Goal]:
    """All but fewer shared wins, which depends on how many there are now."""
    for name in ("even_seats", "fewer_shared_wins"):
        if getattr(request, name) and players == 1:
            raise InvalidOptionError(
                Option(name), " needs two players or more. Change ", Option("players"), "."
            )
    goals = [Goal(SEAT_GAP, 0, GAP_LIMITS.notable)] if request.even_seats else []
    if request.rounds is not None:
        low, high = _range("rounds", request.rounds, "6-8", math.inf)
        spare = _ROUNDS_WITHIN * low if low == high else 0
        goals.append(Goal(ROUNDS, low - spare, high + spare))
    if request.solo_wins is not None:
        if 1 not in game.players:
            raise InvalidOptionError(f"{game.title} has no solo game. Remove ", Option("solo_wins"), ".")
        if players != 1:
            raise InvalidOptionError(
                Option("solo_wins"), " is for one player. Change ", Option("players"), "."
            )
        low, high = _range("solo_wins", request.solo_wins, "50, or 40-60, in percent", 100)
        spare = _SOLO_WITHIN if low == high else 0
        goals.append(Goal(SOLO_WINS, max(0, low - spare) / 100, min(100, high + spare) / 100))
    if not (goals or request.fewer_shared_wins):
        names = ("even_seats", "rounds", "solo_wins") if 1 in game.players else ("even_seats", "rounds")
        offered = [part for name in names for part in (Option(name), ", ")][:-1]
        raise InvalidOptionError(
            "A search needs a goal. Give ", *offered, " or ", Option("fewer_shared_wins"), "."
        )
    return goals


def _range(name: str, text: str, example: str, most: float) -> tuple[float, float]:
    if found := _RANGE.fullmatch(text):
        low, high = (float(end.replace(",", ".")) for end in (found[1], found[2] or found[1]))
        if low <= high <= most and high >= 1:
            return low, high
    raise InvalidOptionError(
        Option(name), f" cannot be {text[:40]!r}. Give a number or a range, such as {example}."
    )
