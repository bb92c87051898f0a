"""The ways in which any game may be unfair or dull. docs/statistics.md gives the limits."""

from collections.abc import Iterator

import polars as pl

from sim.engine.outcomes import WHOLE_WIN
from sim.estimate import Estimate
from sim.stats import estimates
from sim.stats.grading import COMEBACKS, LENGTH, LUCK, SKILL, Effect, Limits
from sim.stats.tallies import Tallies
from sim.tournament.results import Results
from sim.tournament.strong_play import AIMLESS

EARLY_LEAD, LONG_GAMES, FEW_COMEBACKS, EDGE_OF_SKILL = "early_lead", "long_games", "comebacks", "skill"
INTERVALS = 4
_SETTLED = Limits(0.5, 0.5, 0.75)  # of the way from an even chance to certainty
_LONG, _RARE, _SLIGHT = Limits(0.05, 0.05, 0.15), Limits(0.1, 0.1, 0.03), Limits(0.6, 0.6, 0.53)


def early_lead(tallies: Tallies, seats: int) -> Iterator[Effect]:
    if wins := tallies.shares("early_lead", WHOLE_WIN).get(0):
        even = Estimate(1 / seats, 1 / seats, 1 / seats)
        yield Effect(
            LUCK, EARLY_LEAD, None, wins.less(even).times(seats / (seats - 1)), _SETTLED, (wins, even)
        )


def long_games(tallies: Tallies) -> Iterator[Effect]:
    """Those that last over twice as long as the average."""
    if (mean := tallies.mean("length")) is None:
        return
    lengths = tallies.histogram("length_is", "watched")
    share = sum(each.value for rounds, each in lengths.items() if rounds > 2 * mean.value)
    # The bars of a histogram cannot be added up deal by deal.
    low, high = estimates.share_of_deals(share, mean.deals, tallies.z)
    long = mean._replace(value=share, low=low, high=high)
    yield Effect(LENGTH, LONG_GAMES, None, long, _LONG, (long, mean))


def comebacks(tallies: Tallies) -> Iterator[Effect]:
    if share := tallies.share("comeback"):
        yield Effect(COMEBACKS, FEW_COMEBACKS, None, share, _RARE)


def skill(results: Results, z: float) -> Iterator[Effect]:
    """The best bot against the one that moves at random, or else against the worst.

    Two good bots may be level in a game of pure skill, so without `random` only an edge says anything.
    """
    manifest = results.manifest
    board = results.leaderboard.filter(pl.col("games") > 0, pl.col("faults") == 0)
    ranked = [name for name in board["bot"] if name in manifest.labels]
    aimless = [label for label, bot in zip(manifest.labels, manifest.bots, strict=True) if bot.builtin]
    has_aimless = AIMLESS in aimless and AIMLESS in ranked
    if len(ranked) < 2 or manifest.schedule.kind == "fixed":
        return
    worst = AIMLESS if has_aimless else ranked[-1]
    best = next(name for name in ranked if name != worst)
    bot, rival = results.names.index(best), results.names.index(worst)
    alone = _solo_wins(results, (bot, rival), z) if manifest.players == 1 else ()
    share = _first_of(*alone) if alone else _head_to_head(results, bot, rival, z)
    if share and (has_aimless or share.is_above(_SLIGHT.notable)):
        yield Effect(SKILL, EDGE_OF_SKILL, (best, worst), share, _SLIGHT, alone)


def _solo_wins(results: Results, bots: tuple[int, int], z: float) -> tuple[Estimate, ...]:
    return tuple(Tallies(results.counts, bot, z).shares("win", WHOLE_WIN)[0] for bot in bots)


def _first_of(own: Estimate, other: Estimate) -> Estimate | None:
    """Its share of the wins of two bots that never meet."""
    if not (own.value or other.value):
        return None
    pairs = ((own.value, other.value), (own.low, other.high), (own.high, other.low))
    value, low, high = (one / (one + two) for one, two in pairs if one is not None and two is not None)
    return own._replace(value=value, low=low, high=high)


def _head_to_head(results: Results, bot: int, rival: int, z: float) -> Estimate | None:
    cells = estimates.cells(results.counts, "head_to_head").filter(a=min(bot, rival), b=max(bot, rival))
    for row in estimates.shares(cells, 1, z).to_dicts():
        share = Estimate.of(row | {"count": row["count"] / WHOLE_WIN})
        return share if bot < rival else share._replace(value=1.0, low=1.0, high=1.0).less(share)
    return None
