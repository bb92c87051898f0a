"""Whether a seat is better than another."""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

import polars as pl

from sim.engine.outcomes import WHOLE_WIN
from sim.engine.tallies.table_tally import ALL, PAIR
from sim.estimate import Estimate
from sim.stats import estimates
from sim.stats.findings import Question, shows, weight_of
from sim.stats.tallies import Tallies

_NOTABLE = 1.1


class SeatGap(NamedTuple):
    better: int
    worse: int
    gap: Estimate  # in win share
    shares: tuple[float, float]  # of the better seat and of the worse

    @property
    def weight(self) -> float:
        """From 1 on, the gap is large enough to matter."""
        better, worse = self.shares
        return weight_of(better / worse if worse else math.inf, _NOTABLE)


def seat_shares(tallies: Tallies, players: int) -> dict[int, Estimate]:
    """Of all bots, from every game; of one, from the tallied deals."""
    if tallies.who != ALL:
        return tallies.shares("bot_seat_win", WHOLE_WIN)
    found = estimates.shares(estimates.cells(tallies.counts, "seat_win"), WHOLE_WIN, tallies.z)
    return {row["a"]: Estimate.of(row) for row in found.filter(pl.col("a") < players).sort("a").to_dicts()}


def _differences(tallies: Tallies, players: int) -> dict[tuple[int, int], Estimate]:
    """For each seat and each later one, the win share of the first less that of the second."""
    if tallies.who != ALL:
        return {divmod(pair, PAIR): gap for pair, gap in tallies.means("bot_seat_gap", WHOLE_WIN).items()}
    found = estimates.means(estimates.cells(tallies.counts, "seat_gap"), WHOLE_WIN, tallies.z)
    return {(row["a"], row["b"]): Estimate.of(row) for row in found.to_dicts() if row["b"] < players}


def seat_differences(tallies: Tallies, players: int) -> dict[tuple[int, int], Estimate]:
    return {pair: _bounded(gap, tallies.z) for pair, gap in _differences(tallies, players).items()}


def _bounded(gap: Estimate, z: float) -> Estimate:
    """Where no deal differed, the deals that would have can only be rare, as by Wilson's interval."""
    if gap.low is not None:
        return gap
    rare = z**2 / (gap.deals + z**2)
    return gap._replace(low=gap.value - rare * (1 + gap.value), high=gap.value + rare * (1 - gap.value))


def _widest(differences: dict[tuple[int, int], Estimate], shares: dict[int, Estimate]) -> SeatGap:
    pair, gap = max(differences.items(), key=lambda item: abs(item[1].value))
    better, worse = pair if gap.value >= 0 else pair[::-1]
    return SeatGap(better, worse, gap.size(), (shares[better].value, shares[worse].value))


def widest_gap(tallies: Tallies, players: int) -> SeatGap | None:
    """It is picked from several gaps, so its 95% interval is widened as if all had been shown."""
    if not (differences := _differences(tallies, players)):
        return None
    widest = _widest(differences, seat_shares(tallies, players))
    if (gap := widest.gap).high is None:
        return widest
    margin = (gap.high - gap.value) * NormalDist().inv_cdf(1 - 0.025 / len(differences)) / estimates.Z95
    return widest._replace(gap=gap._replace(low=gap.value - margin, high=gap.value + margin))


def seat_question(players: int) -> Question:
    def ask(tallies: Tallies) -> Iterator[SeatGap]:
        if clear := {pair: gap for pair, gap in seat_differences(tallies, players).items() if shows(gap)}:
            yield _widest(clear, seat_shares(tallies, players))

    return Question(math.comb(players, 2), ask)
