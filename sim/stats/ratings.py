"""Elo ratings with 95% intervals, rank ranges and flags. docs/statistics.md explains the method."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from sim.engine.game import HOUSE
from sim.forks import check_not_stuck_by_fork
from sim.stats.evidence import Evidence, GameEvidence, LineupEvidence
from sim.stats.groups import Groups, find_groups, least_sweep_leads, one_sided_bounds, place_outsiders, same
from sim.stats.luce import ELO_PER_STRENGTH, Floats, Mask, Tables, fit
from sim.stats.margins import Margins, find_margins, games_per_deal

CENTRE = 1500.0
FEW_DEALS = 20

_LEADS = {"ahead_of_next": pl.Float64, "ahead_low": pl.Float64, "ahead_high": pl.Float64}
_SCHEMA = {
    "bot": pl.String,
    "elo": pl.Float64,
    "elo_low": pl.Float64,
    "elo_high": pl.Float64,
    "rank_low": pl.Int64,
    "rank_high": pl.Int64,
    "flag": pl.String,
    "games": pl.Int64,
    "deals": pl.Int64,
    **_LEADS,
}


def rate(frame: pl.DataFrame | pl.LazyFrame) -> pl.DataFrame:
    """Rate the bots of a frame that has a row for each game and seat.

    The frame needs `game`, `bot` and `win` (true or false, or a share of the win), and `deal` where games
    share their luck. A game without a winner is not rated. The bot named "house" gets no rank.

    The result has a row for each bot, best first: `bot`, `elo`, its 95% interval `elo_low` and `elo_high`
    (null where open), `rank_low`, `rank_high`, `flag` (null, or why to take care), `games` and `deals`.
    """
    check_not_stuck_by_fork()
    return _leaderboard(GameEvidence(frame), excluded=(), anchors=(), unranked=()).drop(*_LEADS)


def rate_lineups(
    lineups: pl.DataFrame,
    names: Sequence[str],
    excluded: Collection[int] = (),
    *,
    anchors: Collection[int] = (),
    unranked: Collection[int] = (),
) -> pl.DataFrame:
    """The columns of `rate` from a run's summary, and each ranked bot's lead over the next ranked one.

    A line-up's row has `bot_i` (indices into `names`, ascending), `deals`, `games`, `wins_i` and
    `cross_i_j` for i <= j: the sums over its deals of w_i and w_i * w_j, where w_i is the wins of place i
    in one deal, in sixtieths. A bot's wins stand at its first place. `excluded` bots are disqualified.
    The lead is `ahead_of_next`, with the interval `ahead_low` to `ahead_high`.
    Given `anchors`, their mean is the centre. `unranked` bots are fitted and listed as the house is.
    """
    return _leaderboard(LineupEvidence(lineups, names), excluded, anchors, unranked)


@dataclass(frozen=True)
class _Estimates:
    """In units of strength. An open bound is infinite."""

    strength: Floats
    low: Floats
    high: Floats
    least_lead: Floats  # [i, j]: the lower bound of strength i less strength j
    flags: list[str | None]


def _leaderboard(
    evidence: Evidence, excluded: Collection[int], anchors: Collection[int], unranked: Collection[int]
) -> pl.DataFrame:
    names, tables = evidence.names, evidence.tables
    if not names:
        return pl.DataFrame(schema=_SCHEMA)
    disqualified = np.isin(np.arange(len(names)), list(excluded))
    listed = ~disqualified & (evidence.seats_played > 0)
    ranked = listed & np.array([name != HOUSE and bot not in unranked for bot, name in enumerate(names)])
    deals = evidence.deals(tables.seated)
    if disqualified.any():
        tables = tables.keeping(~disqualified[tables.bots])
    centred = np.isin(np.arange(len(names)), list(anchors)) if anchors else ranked
    found = _estimate(evidence, tables, centred, deals)

    surely_ahead = (found.least_lead > 0) & ranked & ranked[:, None]
    unrated = tables.sum_by_bot(tables.seated * tables.games) == 0
    standing = [
        (disqualified[bot], not listed[bot], unrated[bot], -round(found.strength[bot], 9), name, bot)
        for bot, name in enumerate(names)
    ]
    order = [bot for *_, bot in sorted(standing)]
    ranking = [bot for bot in order if ranked[bot]]
    next_ranked = dict(pairwise(ranking))

    rows = []
    for bot in order:
        row = {"bot": names[bot], "games": int(evidence.seats_played[bot]), "deals": int(deals[bot])}
        if listed[bot]:
            row["elo"] = _elo(found.strength[bot], CENTRE)
            row["elo_low"], row["elo_high"] = _elo(found.low[bot], CENTRE), _elo(found.high[bot], CENTRE)
            row["flag"] = "no rated games" if unrated[bot] else found.flags[bot]
        else:
            row["flag"] = "disqualified" if disqualified[bot] else "no games yet"
        if ranked[bot]:
            row["rank_low"] = 1 + int(surely_ahead[:, bot].sum())
            row["rank_high"] = len(ranking) - int(surely_ahead[bot].sum())
        if (rival := next_ranked.get(bot)) is not None:
            row["ahead_of_next"] = _elo(found.strength[bot] - found.strength[rival])
            row["ahead_low"] = _elo(found.least_lead[bot, rival])
            row["ahead_high"] = _elo(-found.least_lead[rival, bot])
        rows.append(row)
    return pl.DataFrame(rows, schema=_SCHEMA)


def _elo(strength: float, centre: float = 0.0) -> float | None:
    return float(centre + ELO_PER_STRENGTH * strength) if np.isfinite(strength) else None


def _estimate(evidence: Evidence, tables: Tables, ranked: Mask, deals: Floats) -> _Estimates:
    groups = find_groups(tables, ranked, np.argsort(evidence.names, kind="stable"))
    together = same(groups.group)
    strength, margins = _fit_groups(evidence, tables, groups, ranked)
    strength = place_outsiders(tables, groups, strength)

    per_deal = games_per_deal(tables, deals)
    # Every line-up with a winner lies on one island, but for its winless bots.
    at_home = tables.keeping(groups.island[tables.bots] == tables.winners_label(groups.island))
    floor = one_sided_bounds(at_home, strength, groups.above_main, groups.main, per_deal, side=-1)
    ceiling = one_sided_bounds(at_home, strength, groups.below_main, groups.main, per_deal, side=+1)
    low = np.where(groups.main, strength - margins.rating, floor)
    high = np.where(groups.main, strength + margins.rating, ceiling)

    lead = np.subtract.outer(strength, strength)
    across = np.maximum(np.subtract.outer(low, high), least_sweep_leads(tables, groups, per_deal))
    least_lead = np.where(together, lead - margins.difference, np.minimum(across, lead))
    least_lead[~same(groups.island)] = -np.inf

    # A bot that is its own centre has a margin of zero, which says nothing about how good it is.
    alone = groups.main & np.where(ranked, (together & ranked).sum(axis=1) == 1, together.sum(axis=1) == 1)
    unbeaten = (groups.reaches.sum(axis=0) == 1) & (groups.reaches.sum(axis=1) > 1)
    floor = one_sided_bounds(at_home, strength, alone & unbeaten, groups.below_main, per_deal, side=-1)
    low, high = np.where(alone, floor, low), np.where(alone, np.inf, high)

    # Where the house alone is the main group, the bots that it beat are centred instead.
    only_house = ~(same(groups.island) & groups.main & ranked).any(axis=1)
    shift = only_house * (_mean_over(same(groups.island) & ranked) @ strength)
    flags = _flags(groups, margins, alone, unbeaten, evidence.names)
    return _Estimates(strength - shift, low - shift, high - shift, least_lead, flags)


def _fit_groups(evidence: Evidence, tables: Tables, groups: Groups, ranked: Mask) -> tuple[Floats, Margins]:
    """Fits every group by itself. A line-up's winners share a group; bots of lower groups are left out."""
    bots = np.arange(tables.bot_count)
    among_equals = tables.seated & (groups.group[tables.bots] == tables.winners_label(groups.group))
    tables = tables.keeping(among_equals & (among_equals.sum(axis=0) > 1))
    identity = np.eye(len(bots))
    strength = fit(tables, np.zeros(len(bots)), moves=identity[:, groups.group != bots])
    together = same(groups.group)
    centring = identity - _mean_over(together & (ranked | (together.sum(axis=1) == 1)))
    return centring @ strength, find_margins(evidence, tables, strength, groups.group, centring)


def _mean_over(members: Mask) -> Floats:
    return members / np.maximum(members.sum(axis=1, keepdims=True), 1)


def _flags(
    groups: Groups, margins: Margins, alone: Mask, unbeaten: Mask, names: list[str]
) -> list[str | None]:
    below, above = groups.below_main, groups.above_main
    island_size = np.bincount(groups.island)[groups.island]
    reasons = {  # the first that holds is given
        "never won": groups.winless,
        "never lost": unbeaten,
        "never beat the main group": below,
        "never lost to the main group": above,
        "not comparable with the main group": ~groups.main,
        "no rival to compare with": alone,
        "few deals": margins.deals < FEW_DEALS,
        "every deal ended alike": margins.unvaried,
    }
    # A stray bot is flagged by itself; it casts no doubt on the others.
    islands = list(dict.fromkeys(groups.island[bot] for bot in np.argsort(names) if island_size[bot] > 1))
    flags = []
    for bot, island in enumerate(groups.island):
        said = [reason for reason, holds in reasons.items() if holds[bot]][:1]
        if len(islands) > 1 and island in islands:
            said.insert(0, f"group {islands.index(island) + 1} of {len(islands)}, not comparable")
        flags.append("; ".join(said) or None)
    return flags
