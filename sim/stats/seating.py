"""Whether a seat is better than another."""

import math
from collections.abc import Iterator

import polars as pl

from sim.engine.outcomes import WHOLE_WIN
from sim.engine.tallies.table_tally import ALL, PAIR
from sim.phrases import counted
from sim.stats import estimates
from sim.stats.findings import Finding, Question, shows, weight_of
from sim.stats.tallies import Reading, Tallies

_NOTABLE = 1.1


def seat_shares(tallies: Tallies, players: int) -> dict[int, Reading]:
    """Of all bots, from every game; of one, from the tallied deals."""
    if tallies.who != ALL:
        return tallies.shares("bot_seat_win", WHOLE_WIN)
    found = estimates.shares(estimates.cells(tallies.counts, "seat_win"), WHOLE_WIN, tallies.z)
    return {row["a"]: Reading.of(row) for row in found.filter(pl.col("a") < players).sort("a").to_dicts()}


def seat_gaps(tallies: Tallies, players: int) -> dict[tuple[int, int], Reading]:
    """For each pair of seats, the better first, the difference in their win shares."""
    if tallies.who != ALL:
        gaps = {divmod(pair, PAIR): gap for pair, gap in tallies.means("bot_seat_gap", WHOLE_WIN).items()}
    else:
        found = estimates.means(estimates.cells(tallies.counts, "seat_gap"), WHOLE_WIN, tallies.z)
        gaps = {(row["a"], row["b"]): Reading.of(row) for row in found.to_dicts() if row["b"] < players}
    return {
        pair if gap.value >= 0 else pair[::-1]: _bounded(gap.times(1 if gap.value >= 0 else -1), tallies.z)
        for pair, gap in gaps.items()
    }


def _bounded(gap: Reading, z: float) -> Reading:
    """Where no deal differed, the deals that would have can only be rare, as by Wilson's interval."""
    if gap.low is not None:
        return gap
    rare = z**2 / (gap.deals + z**2)
    return gap._replace(low=gap.value - rare * (1 + gap.value), high=gap.value + rare * (1 - gap.value))


def seat_question(players: int, caveat: str = "") -> Question:
    def ask(tallies: Tallies) -> Iterator[Finding]:
        clear = {pair: gap for pair, gap in seat_gaps(tallies, players).items() if shows(gap)}
        if clear:
            (better, worse), gap = max(clear.items(), key=lambda item: item[1].value)
            shares = seat_shares(tallies, players)
            ratio = shares[better].value / shares[worse].value if shares[worse].value else math.inf
            sentence = f"Seat {better} wins {gap.percent} points more often than seat {worse}{caveat}"
            sample = counted(gap.occasions, "game")
            yield Finding("seat", f"{sentence} ({sample}).", weight_of(ratio, _NOTABLE))

    return Question(math.comb(players, 2), ask)
