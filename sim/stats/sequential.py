"""The statistics of a duel: an interval that stays valid however often it is looked at.

A gambler bets on every sample that A's odds against B are above some figure. If they are not, his
wealth grows 40-fold with a chance of at most 1 in 40, ever (Ville's inequality). The lower bound is a
figure at which he did grow that rich; a second gambler, who backs B, gives the upper one.
"""

import math
from typing import Literal

import numpy as np

from sim.stats.luce import ELO_PER_STRENGTH, Floats, Mask

Conclusion = Literal["better", "worse", "equal", "undecided"]

EQUAL_WITHIN = 5.0
ROUT = 800.0  # odds of 100 to 1: beyond them, losses are too rare to ever make the interval narrow

_RICH = 40.0
_FARTHEST_LOG_ODDS = 25.0

# Each gambler splits his purse among fixed stakes. Most of it goes to stakes near 0.08, which suit
# duels of some thousands to tens of thousands of games; the largest suit samples that hardly vary.
_STAKES = np.geomspace(0.001, 0.9, 18)
_PURSE = 1 / (1 + np.log(_STAKES / 0.08) ** 2)
_PURSE /= _PURSE.sum()
# For y >= -1, log(1 + stake * y) >= stake * y - drag * y**2 (Fan's inequality), so sums are enough.
_DRAG = -np.log1p(-_STAKES) - _STAKES


class DuelEstimate:
    """A's lead over B in Elo, `400 * log10(E[wins_a] / E[wins_b])`, with a 95% confidence sequence.

    A sample is a fixed block of paired deals, in which neither bot can win more than `most` games.
    """

    def __init__(self, precision: float = 10.0, *, most: float) -> None:
        self.precision = precision
        self.samples = 0
        self.verdict: Conclusion = "undecided"
        self._most = most
        self._sums = np.zeros(5)  # of a, b, a*a, b*b and a*b, with wins as shares of `most`
        self._next_look = _look_after(0)

    def add(self, wins_a: Floats, wins_b: Floats) -> int:
        """Takes samples in order until there is a verdict, and returns how many it took."""
        wins = np.array([wins_a, wins_b], dtype=float) / self._most
        if not ((wins >= 0) & (wins <= 1 + 1e-9)).all():
            raise ValueError(f"A sample's wins must lie between 0 and {self._most:g}.")
        if self.verdict != "undecided":
            return 0
        a, b = wins
        # One running sum, so that not even rounding depends on how the samples were chunked.
        sums = np.vstack([self._sums, np.column_stack([a, b, a * a, b * b, a * b])]).cumsum(axis=0)
        taken, looks = len(a), []
        while self._next_look <= self.samples + taken:
            looks.append(self._next_look - self.samples)
            self._next_look = _look_after(self._next_look)
        if looks:
            for look, low, high in zip(looks, *_bounds(sums[looks]), strict=True):
                self.verdict = _verdict(low, high, self.precision)
                if self.verdict != "undecided":
                    taken = look
                    break
        self._sums = sums[taken].copy()
        self.samples += taken
        return taken

    @property
    def elo(self) -> float:
        """Always finite: while a bot has no win, both are granted half of one."""
        a, b = self._sums[:2] * self._most
        granted = 0.0 if a and b else 0.5
        low, high = self._interval()
        return min(max(400 * math.log10((a + granted) / (b + granted)), low), high)

    @property
    def elo_low(self) -> float | None:
        low, _ = self._interval()
        return low if math.isfinite(low) else None

    @property
    def elo_high(self) -> float | None:
        _, high = self._interval()
        return high if math.isfinite(high) else None

    def _interval(self) -> tuple[float, float]:
        low, high = _bounds(self._sums[None])
        return float(low[0]), float(high[0])


def _look_after(samples: int) -> int:
    """The verdict is sought at fixed counts, 2% apart: looking after every sample would only cost time."""
    return samples + max(16, samples // 50)


def _verdict(low: float, high: float, precision: float) -> Conclusion:
    narrow = high - low <= 2 * precision
    if low > 0 and (narrow or low > ROUT):
        return "better"
    if high < 0 and (narrow or high < -ROUT):
        return "worse"
    return "equal" if low >= -EQUAL_WITHIN and high <= EQUAL_WITHIN else "undecided"


def _bounds(sums: Floats) -> tuple[Floats, Floats]:
    """The interval in Elo for each row of sums. B's lower bound is A's upper one, negated."""
    of_a, of_b = np.split(_lower_bounds(np.vstack([sums, sums[:, [1, 0, 3, 2, 4]]])), 2)
    return of_a, -of_b


def _lower_bounds(sums: Floats) -> Floats:
    """Bisects between odds that are refuted and odds that are not. Refuted odds refute all lower ones."""
    refuted = np.full(len(sums), -_FARTHEST_LOG_ODDS)
    bounded = _is_refuted(sums, refuted)
    for step in _FARTHEST_LOG_ODDS / 2 ** np.arange(24):
        refuted += step * _is_refuted(sums, refuted + step)
    return np.where(bounded, refuted * ELO_PER_STRENGTH, -np.inf)


def _is_refuted(sums: Floats, log_odds: Floats) -> Mask:
    """Whether the bets made their gambler rich. A sample pays `gain * a - loss * b`, fair at these odds."""
    a, b, aa, bb, ab = sums.T
    gain, loss = np.exp(-np.maximum(log_odds, 0)), np.exp(np.minimum(log_odds, 0))
    paid = gain * a - loss * b
    squares = gain * gain * aa + loss * loss * bb - 2 * gain * loss * ab
    log_wealth = paid[:, None] * _STAKES - squares[:, None] * _DRAG
    return (np.exp(log_wealth.clip(-50, 50)) * _PURSE).sum(axis=1) >= _RICH
