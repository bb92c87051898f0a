"""Differences between two runs that met the same luck, from integer sums over their deals.

As in a tally, a deal gives each measure an amount `x` on `n` occasions, and the estimate is sum(x) / sum(n).
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from sim.engine.outcomes import WHOLE_WIN
from sim.estimate import Estimate
from sim.stats import estimates

# docs/formats.md says what `a`, `x` and `n` are for each.
EDGE, ROUNDS, WINNING_SCORE, MARGIN = "first_seat_edge", "rounds", "winning_score", "margin"
SHARED, SEAT_WIN, BOT_WIN = "shared_wins", "seat_win", "bot_win"
HOUSE_SEAT = -1  # its place moves with the table size
_UNITS = {EDGE: WHOLE_WIN**2, SEAT_WIN: WHOLE_WIN, BOT_WIN: WHOLE_WIN}
SHARES = (SHARED, SEAT_WIN, BOT_WIN)

Key = tuple[str, int]  # a measure, and the seat or bot


class Amounts(NamedTuple):
    """An item for each deal that had an occasion."""

    deals: np.ndarray
    x: np.ndarray
    n: np.ndarray


class Sums(NamedTuple):
    """Over a run's deals. The last four are products with the other run's x or n in the same deal."""

    deals: int = 0
    x: int = 0
    n: int = 0
    xx: int = 0
    xn: int = 0
    nn: int = 0
    x_x: int = 0
    x_n: int = 0
    n_x: int = 0
    n_n: int = 0


class Difference(NamedTuple):
    value: float
    error: float | None  # None where a run has only one deal
    unpaired_error: float | None  # had each run had a seed of its own
    deals: int  # of the run that has fewer

    def margin(self, comparisons: int = 1) -> float | None:
        """Half of a 95% interval, which holds for that many differences at once (Bonferroni)."""
        from scipy.special import stdtrit

        if self.error is None:
            return None
        return float(stdtrit(self.deals - 1, 1 - 0.025 / comparisons)) * self.error

    def estimate(self, comparisons: int = 1) -> Estimate:
        margin = self.margin(comparisons)
        low, high = (None, None) if margin is None else (self.value - margin, self.value + margin)
        return Estimate(self.value, low, high, deals=self.deals)

    def reversed(self) -> "Difference":
        return self._replace(value=-self.value)

    def unpaired(self) -> "Difference":
        """For runs whose deals were not summed against each other."""
        return self._replace(error=self.unpaired_error)

    def stands_out(self, comparisons: int) -> bool:
        return self.estimate(comparisons).is_beyond(0, 0)

    @property
    def narrowing(self) -> float | None:
        """How many times as wide the interval would be without the shared luck."""
        return self.unpaired_error / self.error if self.error and self.unpaired_error else None


def by_deal(games: pl.DataFrame, players: int, seats: int, lower_wins: bool = False) -> dict[Key, Amounts]:
    """From the rows of shards, in order."""

    def per_seat(name: str) -> np.ndarray:
        return np.array([games[f"{name}_{seat}"].to_numpy() for seat in range(seats)])

    sign = -1 if lower_wins else 1
    deals, scores = games["deal"].to_numpy(), sign * per_seat("score").astype(np.int64)
    has_won = (games["winners"].to_numpy() >> np.arange(seats)[:, None] & 1).astype(bool)
    sharing, is_rival = has_won.sum(axis=0), ~has_won & (per_seat("fault") == 0)
    wins = has_won * (WHOLE_WIN // sharing.clip(1))
    top, runner_up = (np.where(among, scores, scores.min()).max(axis=0) for among in (has_won, is_rival))
    is_won, has_margin = sharing > 0, (sharing > 1) | ((sharing == 1) & is_rival.any(axis=0))
    found = {
        (ROUNDS, 0): _gathered(deals, games["rounds"].to_numpy()),
        (WINNING_SCORE, 0): _gathered(deals[is_won], sign * top[is_won]),
        (MARGIN, 0): _gathered(deals[has_margin], ((top - runner_up) * (sharing == 1))[has_margin]),
        (SHARED, 0): _gathered(deals, sharing > 1),
    }
    if players > 1:
        even = WHOLE_WIN // players * wins[:players].sum(axis=0)
        found[EDGE, 0] = _gathered(deals, WHOLE_WIN * wins[0] - even)
    for seat in range(seats):
        found[SEAT_WIN, seat if seat < players else HOUSE_SEAT] = _gathered(deals, wins[seat])
    bots, bots_wins = per_seat("bot")[:players].T.ravel(), wins[:players].T.ravel()
    order = np.argsort(bots, kind="stable")
    for places in np.split(order, np.flatnonzero(np.diff(bots[order])) + 1):
        found[BOT_WIN, int(bots[places[0]])] = _gathered(deals[places // players], bots_wins[places])
    return {key: amounts for key, amounts in found.items() if len(amounts.deals)}


def _gathered(deals: np.ndarray, x: np.ndarray) -> Amounts:
    """From an item for each occasion."""
    starts = np.flatnonzero(np.diff(deals, prepend=-1))
    return Amounts(deals[starts], np.add.reduceat(x, starts, dtype=np.int64), np.diff(starts, append=len(x)))


def sums_of(own: dict[Key, Amounts], other: dict[Key, Amounts]) -> dict[Key, Sums]:
    """Both are `by_deal` of the same range of deals; `other` may lack some or all of them."""
    found = {}
    for key, (deals, x, n) in own.items():
        other_x = other_n = np.zeros_like(x)
        if theirs := other.get(key):
            places = np.searchsorted(theirs.deals[:-1], deals)
            other_x, other_n = (each[places] * (theirs.deals[places] == deals) for each in theirs[1:])
        products = x @ x, x @ n, n @ n, x @ other_x, x @ other_n, n @ other_x, n @ other_n
        found[key] = Sums(len(deals), *map(int, (x.sum(), n.sum(), *products)))
    return found


def added(parts: Iterable[dict[Key, Sums]]) -> dict[Key, Sums]:
    total: dict[Key, Sums] = {}
    for part in parts:
        for key, sums in part.items():
            total[key] = Sums(*map(sum, zip(total.get(key, Sums()), sums, strict=True)))
    return dict(sorted(total.items()))


def values(runs: Sequence[dict[Key, Sums]]) -> list[dict[Key, dict]]:
    """Each measure's own estimate in each run, with the interval that a run's report gives it."""
    found: list[dict[Key, dict]] = [{} for _ in runs]
    schema = {"a": pl.Int64, "b": pl.Int64, **dict.fromkeys(Sums._fields[:6], pl.Float64)}
    for measure in {measure for sums in runs for measure, _ in sums}:
        cells = [
            (a, run, *map(float, each[:6]))
            for run, sums in enumerate(runs)
            for (what, a), each in sums.items()
            if what == measure
        ]
        estimate = estimates.shares if measure in SHARES else estimates.means
        frame = estimate(pl.DataFrame(cells, schema, orient="row"), _UNITS.get(measure, 1))
        for row in frame.cast({"count": pl.Int64, "deals": pl.Int64}).to_dicts():
            found[row.pop("b")][measure, row.pop("a")] = row
    return found


def difference(measure: str, own: Sums, base: Sums) -> Difference:
    """`own` less `base`, where `own` was summed with `base` as the other run."""
    unit, deals = _UNITS.get(measure, 1), min(own.deals, base.deals)
    value = (own.x * base.n - base.x * own.n) / (own.n * base.n * unit)
    if deals < 2:
        return Difference(value, None, None, deals)
    variances = [
        _covariance(each, each, each.xx, each.xn, each.xn, each.nn) / unit**2 for each in (own, base)
    ]
    together = _covariance(own, base, own.x_x, own.x_n, own.n_x, own.n_n) / unit**2
    # Deals that differ may be so rare that few or none were met. So the variance counts four more that went
    # their own ways, or if that is more, two that differ by a whole win or point. For a share that
    # never differed this gives about the rule of three.
    unseen = max(2, 4 * (variances[0] * own.deals + variances[1] * base.deals)) / deals**2
    paired, unpaired = (
        math.sqrt(max(0.0, sum(variances) - shared) * deals / (deals - 1) + unseen)
        for shared in (2 * together, 0)
    )
    return Difference(value, paired, unpaired, deals)


def _covariance(one: Sums, other: Sums, x_x: int, x_n: int, n_x: int, n_n: int) -> float:
    """Of two ratios of sums. It stays in integers up to the division, so that nothing cancels badly."""
    products = one.n * (x_x * other.n - x_n * other.x) - one.x * (n_x * other.n - n_n * other.x)
    return products / (one.n * other.n) ** 2
