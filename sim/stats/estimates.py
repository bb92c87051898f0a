"""Estimates from a summary's counts, each with its sample and a 95% interval over deals.

Every frame has `value`, `low`, `high` (null where the sample cannot say), `count` (occasions) and `deals`.
"""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from sim.engine.outcomes import WHOLE_WIN

Z95 = 1.959964
ESTIMATE = ["value", "low", "high", "count", "deals"]

_value, _deals = pl.col("value"), pl.col("deals")


def student(freedom: ArrayLike, z: float = Z95) -> NDArray[np.float64]:
    """The point of Student's t that leaves the same tail as `z` does of the normal distribution."""
    from scipy.special import ndtr, stdtrit  # slow to import, and many commands need no interval

    distinct, places = np.unique(freedom, return_inverse=True)
    return -stdtrit(distinct.astype(float), ndtr(-z))[places]


def cells(counts: pl.DataFrame, measure: str) -> pl.DataFrame:
    return counts.filter(pl.col("measure") == measure).drop("measure")


def parts(counts: pl.DataFrame, measure: str, whole: str) -> pl.DataFrame:
    """The bars of histograms, with the occasions of the cell of `whole` that has the same `a`."""
    occasions = cells(counts, whole).select("a", "deals", "n", "nn")
    return cells(counts, measure).drop("deals", "n", "nn").join(occasions, on="a").sort("a", "b")


def _with_margin(found: pl.DataFrame, unit: float, z: float) -> pl.DataFrame:
    """Adds `value`, the ratio of sums, and Student's `margin`, which is null where no deal differed."""
    x, n, xx, xn, nn = (pl.col(name).cast(pl.Float64) for name in ("x", "n", "xx", "xn", "nn"))
    spread = xx - 2 * (x / n) * xn + (x / n) ** 2 * nn
    error = (spread * _deals / (_deals - 1)).sqrt() / n / unit
    found = found.filter(pl.col("n") > 0)
    margin = error * pl.Series(student(found["deals"].to_numpy() - 1, z))
    return found.with_columns(
        value=x / n / unit, margin=pl.when(_deals > 1, spread > 1e-12 * xx).then(margin), count=pl.col("n")
    )


def means(found: pl.DataFrame, unit: float = 1, z: float = Z95) -> pl.DataFrame:
    low, high = _value - pl.col("margin"), _value + pl.col("margin")
    return _with_margin(found, unit, z).with_columns(low=low, high=high).select("a", "b", *ESTIMATE)


def _wilson(trials: pl.Expr, z: float) -> dict[str, pl.Expr]:
    pull = z**2 / trials
    centre = (_value + pull / 2) / (1 + pull)
    margin = (pull * _value * (1 - _value) + pull**2 / 4).sqrt() / (1 + pull)
    return {"low": (centre - margin).clip(0, _value), "high": (centre + margin).clip(_value, 1)}


def shares(found: pl.DataFrame, unit: float = 1, z: float = Z95) -> pl.DataFrame:
    """Wilson's interval, on as many independent trials as would vary alike. It never has zero width."""
    trials = (_value * (1 - _value) / (pl.col("margin") / z) ** 2).fill_null(_deals)
    return _with_margin(found, unit, z).with_columns(**_wilson(trials, z)).select("a", "b", *ESTIMATE)


def share_of_deals(share: float, deals: int, z: float) -> tuple[float, float]:
    """The interval, as if each deal were a single trial. That is on the safe side."""
    return pl.DataFrame({"value": [float(share)]}).select(**_wilson(pl.lit(deals), z)).row(0)


def _joined(counts: pl.DataFrame, win: str, score: str) -> pl.DataFrame:
    def named(frame: pl.DataFrame, name: str) -> pl.DataFrame:
        return frame.drop("b").rename({"value": name, "low": f"{name}_low", "high": f"{name}_high"})

    wins = named(shares(cells(counts, win), WHOLE_WIN), "win_share")
    scores = named(means(cells(counts, score)), "mean_score").drop("count", "deals")
    return wins.join(scores, on="a").rename({"count": "games"}).sort("a")


def by_bot(counts: pl.DataFrame) -> pl.DataFrame:
    """Win share and mean score per seat played; `a` is the bot."""
    return _joined(counts, "win", "score")


def by_seat(counts: pl.DataFrame) -> pl.DataFrame:
    return _joined(counts, "seat_win", "seat_score").rename({"a": "seat"})


def seat_gaps(counts: pl.DataFrame) -> pl.DataFrame:
    """Seat `a`'s win share less seat `b`'s, for a < b."""
    return means(cells(counts, "seat_gap"), WHOLE_WIN)


def head_to_head(counts: pl.DataFrame) -> pl.DataFrame:
    """Of the wins that went to bot `a` or bot `b` where both sat, the share that went to `a`."""
    one_way = shares(cells(counts, "head_to_head")).with_columns(pl.col("count") / WHOLE_WIN)
    other_way = one_way.with_columns(
        a=pl.col("b"), b=pl.col("a"), value=1 - _value, low=1 - pl.col("high"), high=1 - pl.col("low")
    )
    return pl.concat([one_way, other_way]).sort("a", "b")


def score_distribution(counts: pl.DataFrame) -> pl.DataFrame:
    """The share of bot `a`'s games that ended on the score `b`."""
    return shares(parts(counts, "score_is", "win"))
