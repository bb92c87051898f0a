"""Differences between two runs that met the same luck, from integer sums over their deals.

As in a tally, a deal gives each measure an amount `x` on `n` occasions, and the estimate is sum(x) / sum(n).
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from sim.engine.outcomes import WHOLE_WIN
from sim.stats import estimates
from sim.stats.summary import COUNTS

# docs/what-if.md says what `a`, `x` and `n` are for each.
EDGE, ROUNDS, WINNING_SCORE, MARGIN = "first_seat_edge", "rounds", "winning_score", "margin"
SHARED, SEAT_WIN, BOT_WIN = "shared_wins", "seat_win", "bot_win"
HOUSE_SEAT = -1  # its place moves with the table size
_UNITS = {EDGE: WHOLE_WIN**2, SEAT_WIN: WHOLE_WIN, BOT_WIN: WHOLE_WIN}
_SHARES = (SHARED, SEAT_WIN, BOT_WIN)

Key = tuple[str, int]  # a measure, and the seat or bot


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

    def stands_out(self, comparisons: int) -> bool:
        margin = self.margin(comparisons)
        return margin is not None and abs(self.value) > margin

    @property
    def narrowing(self) -> float | None:
        """How many times as wide the interval would be without the shared luck."""
        return self.unpaired_error / self.error if self.error and self.unpaired_error else None


def by_deal(games: pl.DataFrame, players: int, seats: int) -> dict[str, pl.DataFrame]:
    """From the rows of shards: for each measure, `x` and `n` by `deal` and `a`."""
    winners, one = pl.col("winners"), pl.lit(1, pl.Int64)
    sharing = winners.bitwise_count_ones().cast(pl.Int64)
    has_won = [winners // 2**seat % 2 == 1 for seat in range(seats)]
    wins = [won * (WHOLE_WIN // sharing.clip(1)) for won in has_won]
    scores = [pl.col(f"score_{seat}") for seat in range(seats)]
    top = pl.max_horizontal(pl.when(won).then(score) for won, score in zip(has_won, scores, strict=True))
    runner_up = pl.max_horizontal(
        pl.when(~has_won[seat], pl.col(f"fault_{seat}") == 0).then(scores[seat]) for seat in range(seats)
    )
    amounts: dict[str, list[tuple[int | pl.Expr, pl.Expr]]] = {
        ROUNDS: [(0, pl.col("rounds"))],
        WINNING_SCORE: [(0, top)],
        MARGIN: [(0, pl.when(sharing > 1).then(0).otherwise(top - runner_up))],
        SHARED: [(0, sharing > 1)],
        SEAT_WIN: [(seat if seat < players else HOUSE_SEAT, wins[seat]) for seat in range(seats)],
        BOT_WIN: [(pl.col(f"bot_{seat}"), wins[seat]) for seat in range(players)],
    }
    if players > 1:
        amounts[EDGE] = [(0, WHOLE_WIN * wins[0] - WHOLE_WIN // players * pl.sum_horizontal(wins[:players]))]
    rows = games.cast(pl.Int64).lazy()
    queries = [
        pl.concat(rows.select("deal", a=one * a, x=x.cast(pl.Int64)) for a, x in occasions)
        .drop_nulls()
        .group_by("deal", "a")
        .agg(pl.col("x").sum(), n=pl.len().cast(pl.Int64))
        for occasions in amounts.values()
    ]
    return {measure: query.collect() for measure, query in zip(amounts, queries, strict=True)}


def sums_of(own: dict[str, pl.DataFrame], other: dict[str, pl.DataFrame]) -> dict[Key, Sums]:
    """Both are `by_deal` of the same range of deals; `other` may lack some or all of them."""
    x, n, other_x, other_n = (pl.col(name) for name in ("x", "n", "x_right", "n_right"))
    terms = (x, n, x * x, x * n, n * n, x * other_x, x * other_n, n * other_x, n * other_n)
    sums = [term.sum().alias(name) for name, term in zip(Sums._fields[1:], terms, strict=True)]
    return {
        (measure, a): Sums(*row)
        for measure, deals in own.items()
        for a, *row in deals.join(other.get(measure, deals.clear()), on=["deal", "a"], how="left")
        .group_by("a")
        .agg(pl.len(), *sums)
        .iter_rows()
    }


def added(parts: Iterable[dict[Key, Sums]]) -> dict[Key, Sums]:
    total: dict[Key, Sums] = {}
    for part in parts:
        for key, sums in part.items():
            total[key] = Sums(*map(sum, zip(total.get(key, Sums()), sums, strict=True)))
    return dict(sorted(total.items()))


def values(sums: dict[Key, Sums]) -> dict[Key, dict]:
    """Each measure's own estimate, with the interval that a run's report gives it."""
    rows = [(measure, a, 0, *map(float, each[:6])) for (measure, a), each in sums.items()]
    schema = {**dict.fromkeys(COUNTS, pl.Float64), "measure": pl.String, "a": pl.Int64}
    counts, found = pl.DataFrame(rows, schema, orient="row"), {}
    for measure in dict.fromkeys(measure for measure, _ in sums):
        estimate = estimates.shares if measure in _SHARES else estimates.means
        frame = estimate(estimates.cells(counts, measure), _UNITS.get(measure, 1))
        for row in frame.drop("b").cast({"count": pl.Int64, "deals": pl.Int64}).to_dicts():
            found[measure, row.pop("a")] = row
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
