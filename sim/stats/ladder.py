"""A ladder's ratings: from one tournament of its field, or until then from what has been played."""

import itertools
import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from sim.engine.game import HOUSE
from sim.stats.estimates import Z95
from sim.stats.margins import z_for_all_pairs
from sim.stats.ratings import rate_lineups

_BOTS = "^bot_.*$"
_ELO_OF_A_FIELD = 200.0  # how far a rating may move among wholly different rivals; see docs/statistics.md


class Played(NamedTuple):
    """A run of a ladder. Its line-ups list bots by their place in `keys`, in the order of their keys."""

    keys: list[str]  # without the house
    lineups: pl.DataFrame
    deals: int
    challenger: str = ""  # of a gauntlet
    share: float = 1.0  # of the field, which was drawn by lot to meet the challenger

    def lineups_covered(self, players: int) -> int:
        """Those that its schedule could have drawn."""
        if not self.challenger:
            return max(1, math.comb(len(self.keys), players))
        return max(1, math.comb(round((len(self.keys) - 1) / self.share), players - 1))


def settled(
    runs: Sequence[Played], field: Collection[str], summits: Collection[str], anchors: Collection[str]
) -> pl.DataFrame:
    """`runs` is the tournament of the `field`, and then the summits' gauntlets. They move nobody else."""
    tournament = _rated(_pooled(runs[:1], field), field, anchors)
    return _ranked(pl.concat([tournament, _of_summits(runs, field, summits, anchors)]))


def provisional(
    earlier: Sequence[Played],
    placements: Sequence[Played],
    field: Collection[str],
    summits: Collection[str],
    anchors: Collection[str],
    players: int,
    games_when_settled: int,
) -> pl.DataFrame:
    """Predicts the settled ratings, from `earlier` runs as for `settled` and the later bots' placements.

    Each line-up of the field belongs to the placement of its newest bot, or else to the earlier tournament.
    So with weights that make all line-ups count alike, these runs stand in for a tournament of the field.
    """
    runs = [earlier[0], *placements]
    weights = [run.lineups_covered(players) / run.deals for run in runs]
    scale = len(runs) / sum(weights)  # any would do, but the least width of an interval counts whole games
    lineups = _pooled(runs, field, [scale * weight for weight in weights])
    rivals = min(players - 1, len(field))
    known = math.comb(len(set(earlier[0].keys) & set(field)), rivals) / math.comb(len(field), rivals)
    skews = _unevenness(lineups, field) | dict.fromkeys(summits, 1 - known)
    allowance = _ELO_OF_A_FIELD * pl.col("bot").replace_strict(skews, return_dtype=pl.Float64)
    # The settled rating will have an error of its own.
    planned = pl.when(pl.col("bot").is_in(list(summits))).then("games").otherwise(games_when_settled)
    variances = 1 + (pl.col("games") / planned).clip(upper_bound=1)

    def widened(end: str, side: int) -> pl.Expr:
        margin = (variances * (pl.col(end) - pl.col("elo")) ** 2 + allowance**2).sqrt()
        return (pl.col("elo") + side * margin).alias(end)

    rated = pl.concat([_rated(lineups, field, anchors), _of_summits(earlier, field, summits, anchors)])
    return _ranked(rated.with_columns(widened("elo_low", -1), widened("elo_high", +1)))


def _unevenness(lineups: pl.DataFrame, field: Collection[str]) -> dict[str, float]:
    """How far each bot's mix of rivals is from an even one: near 1 if it met one of many, 0 if all alike.

    Drawing rivals by lot skews the newcomer's mix, and also that of each bot that was drawn or passed over.
    """
    count, seats = len(field), lineups.select(_BOTS).to_numpy().T
    met = np.zeros((count + 1, count + 1))  # the last is the house
    for own, other in itertools.permutations(seats, 2):
        np.add.at(met, (own, other), lineups["weight"].to_numpy())
    rivals = met[:count, :count][~np.eye(count, dtype=bool)].reshape(count, count - 1)
    excess = rivals - rivals.sum(axis=1, keepdims=True) / max(1, count - 1)
    distances = np.linalg.norm(excess, axis=1) / rivals.sum(axis=1).clip(min=np.finfo(float).tiny)
    return dict(zip(sorted(field), distances.tolist(), strict=True))


def _of_summits(
    runs: Sequence[Played], field: Collection[str], summits: Collection[str], anchors: Collection[str]
) -> pl.DataFrame:
    everyone = [*field, *summits]
    lineups = _pooled(
        runs if len(runs) > 1 else [runs[0]._replace(lineups=runs[0].lineups.clear())], everyone
    )
    return _rated(lineups, everyone, anchors).filter(pl.col("bot").is_in(list(summits)))


def _pooled(runs: Sequence[Played], field: Collection[str], weights: Sequence[float] = ()) -> pl.DataFrame:
    """The line-ups that seat only bots of the field, which are numbered in the order of their keys."""
    place = {key: number for number, key in enumerate([*sorted(field), HOUSE])}
    frames = []
    for run, weight in zip(runs, weights or [1.0] * len(runs), strict=True):
        renumbered = dict(enumerate(place.get(key) for key in [*run.keys, HOUSE]))
        frames.append(
            run.lineups.with_columns(
                pl.col(_BOTS).replace_strict(renumbered, return_dtype=pl.Int64),
                pl.col("^wins_.*$") * weight,
                pl.col("^cross_.*$") * weight**2,
                weight=pl.col("deals") * weight,
            ).drop_nulls()
        )
    return pl.concat(frames)


def _rated(lineups: pl.DataFrame, field: Collection[str], anchors: Collection[str]) -> pl.DataFrame:
    keys = sorted(field)
    rated = rate_lineups(lineups, [*keys, HOUSE], anchors=[keys.index(key) for key in anchors])
    return rated.filter(pl.col("bot") != HOUSE).drop("^ahead_.*$")


def _ranked(ratings: pl.DataFrame) -> pl.DataFrame:
    """Best first, with ranges of ranks that hold together. They come from the intervals alone."""
    ratings = ratings.sort("elo", "bot", descending=[True, False], nulls_last=True)
    elo, low, high = (ratings[name].to_numpy() for name in ("elo", "elo_low", "elo_high"))
    count = int(ratings["elo"].count())
    margin = z_for_all_pairs(count) / Z95 * np.hypot.outer(elo - low, high - elo)
    surely_ahead = np.subtract.outer(elo, elo) > margin  # never where a bound is open
    is_rated = pl.col("elo").is_not_null()
    return ratings.with_columns(
        rank_low=pl.when(is_rated).then(pl.Series(1 + surely_ahead.sum(axis=0))),
        rank_high=pl.when(is_rated).then(pl.Series(count - surely_ahead.sum(axis=1))),
    )
