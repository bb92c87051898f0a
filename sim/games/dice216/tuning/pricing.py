"""Card points that even out yields, and how uneven yields are. Arrays have an item for each card.

A card's yield is the points claimed with it for each turn that it lay on display.
"""

from typing import NamedTuple

import numpy as np

from sim.estimate import Estimate
from sim.stats.estimates import student

_FIRST_RESPONSE, _MOST_RESPONSE = 2.0, 5.0
_LONGEST_STRIDE = np.log(2.5)
_UNDAMPED_STEPS = 2
_WORTH_A_CHANGE = 0.6  # points; a card that lies halfway keeps the designer's


class Bounds(NamedTuple):
    low: int
    high: int
    is_locked: np.ndarray


def level_within(points: np.ndarray, copies: np.ndarray, bounds: Bounds) -> float:
    """The mean points to keep. It gives way to a range that would pile the cards up at one end."""
    level, free = float(np.average(points, weights=copies)), points[~bounds.is_locked]
    room = (bounds.high - bounds.low) / 4
    if free.max() > bounds.high:
        level = min(level, bounds.high - room)
    if free.min() < bounds.low:
        level = max(level, bounds.low + room)
    return level


class Pricer:
    """Play `points`, pass what happened to `learn`, and repeat."""

    def __init__(self, points: np.ndarray, copies: np.ndarray, twins: np.ndarray, bounds: Bounds) -> None:
        """Cards that the same rolls meet have one number in `twins`, and get one price."""
        self._given, self._copies, self._bounds = points, copies, bounds
        self._twins = np.where(bounds.is_locked, len(points) + np.arange(len(points)), twins)
        self._level = level_within(points, copies, bounds)
        self._wanted = self._levelled(np.log(points.clip(0.5)))  # logarithms, and not yet rounded
        self._history: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []

    @property
    def points(self) -> np.ndarray:
        low, high, is_locked = self._bounds
        given, wanted = self._given, np.exp(self._wanted)
        is_near = (abs(wanted - given) < _WORTH_A_CHANGE) & (low <= given) & (given <= high)
        return np.where(is_locked | is_near, given, np.rint(wanted)).astype(int)

    def learn(self, claims: np.ndarray, turns: np.ndarray) -> None:
        played = np.log(self.points.clip(0.5))
        yields = played + np.log((claims + 0.5) / (turns + 1))
        self._history.append((played, yields, claims))
        gaps = np.average(yields, weights=self._copies * claims + 1e-9) - yields
        # A gap that chance could have made moves a card less.
        gaps *= (turns > 0) * gaps**2 / (gaps**2 + 1 / (claims + 0.5))
        ideal = played + (gaps / self._response()).clip(-_LONGEST_STRIDE, _LONGEST_STRIDE)
        ideal = np.bincount(self._twins, ideal)[self._twins] / np.bincount(self._twins)[self._twins]
        # Later steps count ever less, so that a card between two whole numbers settles on the nearer.
        weight = 2 / max(2, len(self._history) + 2 - _UNDAMPED_STEPS)
        self._wanted = self._levelled(weight * self._levelled(ideal) + (1 - weight) * self._wanted)

    def _response(self) -> float:
        """By how many percent a yield rises for one of points: 1 unless bots chase points."""
        moved, together = 0.05, 0.05 * _FIRST_RESPONSE  # a guess, until some points have changed
        for (points, yields, claims), after in zip(self._history, self._history[1:], strict=False):
            weights = np.minimum(np.minimum(claims, after[2]) / 100, 1)
            moved += weights @ (after[0] - points) ** 2
            together += weights @ ((after[0] - points) * (after[1] - yields))
        return float(np.clip(together / moved, 1, _MOST_RESPONSE))

    def _levelled(self, logs: np.ndarray) -> np.ndarray:
        """Scaled to the deck's level, within the range.

        A locked card counts with the points that it should have, or the others would have to make up for it.
        """
        from scipy.optimize import brentq

        low, high, is_locked = self._bounds

        def scaled(shift: float) -> np.ndarray:
            return np.where(is_locked, logs + shift, (logs + shift).clip(np.log(low), np.log(high)))

        def excess(shift: float) -> float:
            return float(np.average(np.exp(scaled(shift)), weights=self._copies)) - self._level

        if excess(-20) >= 0 or excess(20) <= 0:
            return scaled(0)
        return scaled(brentq(excess, -20, 20))


def unevenness(points: np.ndarray, copies: np.ndarray, claims: np.ndarray, turns: np.ndarray) -> float:
    """The standard deviation of the yields over their mean, among the cards that were on display."""
    yields, weights = points * claims / turns.clip(1), copies * (turns > 0) + 1e-12
    mean = np.average(yields, weights=weights)
    return float(np.sqrt(np.average((yields - mean) ** 2, weights=weights)) / mean) if mean else 0.0


def unevenness_by_batch(
    points: np.ndarray, copies: np.ndarray, claims: np.ndarray, turns: np.ndarray
) -> np.ndarray:
    """The jackknife's value for each row, a batch of deals. Their mean lacks the spread that chance adds."""
    all_claims, all_turns = claims.sum(axis=0), turns.sum(axis=0)
    without = [
        unevenness(points, copies, all_claims - its_claims, all_turns - its_turns)
        for its_claims, its_turns in zip(claims, turns, strict=True)
    ]
    whole = unevenness(points, copies, all_claims, all_turns)
    return whole + (len(claims) - 1) * (whole - np.array(without))


def mean_of(batches: np.ndarray) -> Estimate:
    """With Student's 95% interval."""
    mean = float(batches.mean())
    margin = float(student(len(batches) - 1) * batches.std(ddof=1) / np.sqrt(len(batches)))
    return Estimate(mean, mean - margin, mean + margin)
