"""Elo ratings with 95% intervals, rank ranges and flags. docs/statistics.md explains the method."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from sim.engine.game import HOUSE
from sim.forks import check_not_stuck_by_fork
from sim.stats.estimates import Z95
from sim.stats.evidence import Evidence, GameEvidence, LineupEvidence
from sim.stats.game_frames import Frame, checked_frame, doubt_about
from sim.stats.groups import (
    Groups,
    find_groups,
    is_in_chain,
    least_sweep_leads,
    one_sided_bounds,
    place_outsiders,
    same,
)
from sim.stats.luce import ELO_PER_STRENGTH, Floats, Mask, Tables, fit
from sim.stats.margins import Margins, find_margins, games_per_deal, z_for_all_pairs

CENTRE = 1500.0
FEW_DEALS = 20
_BESIDE_DISQUALIFIED = "played only beside a disqualified bot"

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


def rate(frame: Frame) -> pl.DataFrame:
    """Rate the bots of a polars, pandas or Arrow frame that has a row for each game and seat.

    The frame needs `game`, `bot` and `win` (true or false, or a share of the win), and `deal` where games
    share their luck. A game without a winner is not rated. The bot named "house" gets no rank.

    The result has a row for each bot, best first: `bot`, `elo`, its 95% interval `elo_low` and `elo_high`
    (null where open), `rank_low`, `rank_high`, `flag` (null, or why to take care), `games` and `deals`.
    """
    check_not_stuck_by_fork()
    seats = checked_frame(frame)
    if doubt := doubt_about(seats):
        warnings.warn(doubt, stacklevel=2)
    return _leaderboard(GameEvidence(seats), excluded=(), anchors=()).drop(*_LEADS)


def rate_lineups(
    lineups: pl.DataFrame,
    names: Sequence[str],
    excluded: Collection[int] = (),
    *,
    anchors: Collection[int] = (),
) -> pl.DataFrame:
    """The columns of `rate` from a run's summary, and each ranked bot's lead over the next ranked one.

    A line-up's row has `bot_i` (indices into `names`, ascending), `deals`, `games`, `wins_i` and
    `cross_i_j` for i <= j: the sums over its deals of w_i and w_i * w_j, where w_i is the wins of place i
    in one deal, in sixtieths. A bot's wins stand at its first place. `excluded` bots are disqualified.
    The lead is `ahead_of_next`, with the interval `ahead_low` to `ahead_high`.
    Given `anchors`, their mean is the centre.
    """
    return _leaderboard(LineupEvidence(lineups, names), excluded, anchors)


@dataclass(frozen=True)
class _Estimates:
    """In units of strength. An open bound is infinite."""

    strength: Floats
    low: Floats
    high: Floats
    least_lead: Floats  # [i, j]: the lower bound of strength i less strength j
    surely_ahead: Mask  # [i, j]; these hold together
    flags: list[str | None]


class _Bounds(NamedTuple):
    low: Floats
    high: Floats
    least_lead: Floats


def _leaderboard(evidence: Evidence, excluded: Collection[int], anchors: Collection[int]) -> pl.DataFrame:
    names, tables = evidence.names, evidence.tables
    if not names:
        return pl.DataFrame(schema=_SCHEMA)
    disqualified = np.isin(np.arange(len(names)), list(excluded))
    listed = ~disqualified & (evidence.seats_played > 0)
    ranked = listed & np.array([name != HOUSE for name in names])
    # A disqualified bot forfeits, and so hands wins to whoever outlasts it. Its line-ups say little.
    is_sound = ~(tables.seated & disqualified[tables.bots]).any(axis=0)
    has_sound = tables.keeping(tables.seated & is_sound).games.any() or not disqualified.any()
    tables = tables.keeping(tables.seated & (is_sound if has_sound else ~disqualified[tables.bots]))
    deals = evidence.deals(tables.seated)
    centred = np.isin(np.arange(len(names)), list(anchors)) if anchors else ranked
    found = _estimate(evidence, tables, centred, deals, z_for_all_pairs(int(ranked.sum())))

    surely_ahead = found.surely_ahead & ranked & ranked[:, None]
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
        row = {"bot": names[bot], "games": int(evidence.seats_played[bot]), "deals": round(deals[bot])}
        if listed[bot]:
            row["elo"] = _elo(found.strength[bot], CENTRE)
            row["elo_low"], row["elo_high"] = _elo(found.low[bot], CENTRE), _elo(found.high[bot], CENTRE)
            flags = ["no rated games" if unrated[bot] else found.flags[bot]]
            row["flag"] = (
                "; ".join(filter(None, flags if has_sound else [_BESIDE_DISQUALIFIED, *flags])) or None
            )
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


def _estimate(
    evidence: Evidence, tables: Tables, ranked: Mask, deals: Floats, z_of_ranks: float
) -> _Estimates:
    groups = find_groups(tables, ranked, np.argsort(evidence.names, kind="stable"))
    together = same(groups.group)
    strength, margins = _fit_groups(evidence, tables, groups, ranked)
    in_chain = is_in_chain(groups, ranked)
    strength = place_outsiders(tables, groups, strength, in_chain)

    per_deal = games_per_deal(tables, deals)
    # Every line-up with a winner lies on one island, but for its winless bots.
    at_home = tables.keeping(groups.island[tables.bots] == tables.winners_label(groups.island))

    def bounds(z: float) -> _Bounds:
        floor = one_sided_bounds(at_home, strength, groups.above_main, groups.main, per_deal, -1, z)
        ceiling = one_sided_bounds(at_home, strength, groups.below_main, groups.main, per_deal, +1, z)
        low = np.where(groups.main, strength - margins.of_ratings(z), floor)
        high = np.where(groups.main, strength + margins.of_ratings(z), ceiling)
        lead = np.subtract.outer(strength, strength)
        across = np.maximum(np.subtract.outer(low, high), least_sweep_leads(tables, groups, per_deal, z))
        least_lead = np.where(together, lead - margins.of_differences(z), np.minimum(across, lead))
        return _Bounds(low, high, np.where(same(groups.island), least_lead, -np.inf))

    low, high, least_lead = bounds(Z95)

    # A bot that is its own centre has a margin of zero, which says nothing about how good it is.
    alone = groups.main & np.where(ranked, (together & ranked).sum(axis=1) == 1, together.sum(axis=1) == 1)
    unbeaten = (groups.reaches.sum(axis=0) == 1) & (groups.reaches.sum(axis=1) > 1)
    floor = one_sided_bounds(at_home, strength, alone & unbeaten, groups.below_main, per_deal, -1, Z95)
    low, high = np.where(alone, floor, low), np.where(alone, np.inf, high)

    # Where the house alone is the main group, the bots that it beat are centred instead. So is a chain.
    only_house = ~(same(groups.island) & groups.main & ranked).any(axis=1)
    shift = (only_house | in_chain) * (_mean_over(same(groups.island) & ranked) @ strength)
    flags = _flags(groups, margins, alone, unbeaten, evidence.names)
    return _Estimates(
        strength - shift, low - shift, high - shift, least_lead, bounds(z_of_ranks).least_lead > 0, flags
    )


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
