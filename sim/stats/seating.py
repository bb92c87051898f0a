"""Whether a seat is better than another."""

import polars as pl

from sim.engine.outcomes import WHOLE_WIN
from sim.engine.tallies.table_tally import ALL, PAIR
from sim.estimate import Estimate
from sim.stats import estimates
from sim.stats.grading import SEATS, Effect, Limits
from sim.stats.tallies import Tallies

SEAT_GAP = "seat_gap"
GAP_LIMITS = Limits(0, 0.04, 0.08)  # in win share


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


def seat_effects(tallies: Tallies, players: int) -> list[Effect]:
    """For each seat and each other one, how much more often the first wins. The widest gap comes first."""
    shares, found = seat_shares(tallies, players), []
    for (one, other), gap in seat_differences(tallies, players).items():
        if {one, other} <= shares.keys():
            for pair, size in (((one, other), gap), ((other, one), gap.times(-1))):
                rates = tuple(shares[seat] for seat in pair)
                found.append(Effect(SEATS, SEAT_GAP, pair, size.within(-1, 1), GAP_LIMITS, rates))
    return sorted(found, key=lambda effect: -effect.size.value)
