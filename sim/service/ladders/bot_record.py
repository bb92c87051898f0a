"""One bot's results against today's field, added up over the runs that its ladder rests on."""

import functools
import logging
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from sim.engine.game import HOUSE
from sim.engine.outcomes import WHOLE_WIN
from sim.errors import AleaError
from sim.estimate import Estimate
from sim.service.db import jobs
from sim.service.db.ladders import Board, Rung
from sim.service.jobs.running import is_run_of
from sim.service.ladders.fields import job_key
from sim.stats import estimates
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.runs import Revision, RunFolder
from sim.tournament.results import Results

_Key = tuple[str, str, str]  # a run may hold another description or file name for the same version
_HOUSE_KEY = ("", HOUSE, "")


class Appearance(NamedTuple):
    run: str
    label: str  # the bot's, in that run
    games: int
    faults: dict[str, int]  # by kind


class BotRecord(NamedTuple):
    shares: dict[str, Estimate]  # of the two bots' wins, by the label of each rival on the board that it met
    appearances: list[Appearance]  # its placement first, then the longest
    unreadable: int  # runs that are left out

    @property
    def games(self) -> int:
        return sum(each.games for each in self.appearances)

    @property
    def faults(self) -> Counter[str]:
        return sum((Counter(each.faults) for each in self.appearances), Counter())


class _Counts(NamedTuple):
    """The little of a run that a record needs."""

    keys: list[_Key]
    appearances: dict[_Key, Appearance]
    pairs: pl.DataFrame  # the cells of `head_to_head`, both ways round


def record_of(store: Store, board: Board, rung: Rung) -> BotRecord:
    own, labels = _key(rung.bot), {_key(each.bot): each.label for each in board.rungs} | {_HOUSE_KEY: HOUSE}
    rivals = list(labels)
    appearances, pairs, unreadable = [], [], 0
    for run in dict.fromkeys(filter(None, [rung.run, *board.runs])):
        try:
            counts = _counts(store, run, RunFolder(store, run).revision())
        except AleaError as error:
            logging.getLogger(__name__).error("%s", error)
            unreadable += 1
            continue
        if own in counts.appearances:
            appearances.append(counts.appearances[own])
            places = {number: rivals.index(key) for number, key in enumerate(counts.keys) if key in labels}
            met = counts.pairs.filter(pl.col("b").is_in(list(places)), a=counts.keys.index(own))
            pairs.append(met.with_columns(a=0, b=pl.col("b").replace_strict(places, return_dtype=pl.Int64)))
    appearances.sort(key=lambda each: (each.run != rung.run, -each.games))
    shares = {labels[rivals[row["b"]]]: Estimate.of(row) for row in _shares(pairs)}
    return BotRecord(shares, appearances, unreadable)


def placement_runs(store: Store, versions: Iterable[BotVersion], players: int) -> dict[str, str]:
    """By version, also for those that have left the ladder."""
    keys = {job_key(bot, players): bot.version for bot in versions}
    done = [job for job in jobs.by_keys(store, keys).values() if job.state == "done"]
    return {
        keys[job.key or ""]: job.result["run"] for job in done if is_run_of(job, store, job.result["run"])
    }


def _shares(pairs: list[pl.DataFrame]) -> list[dict]:
    """The runs have seeds of their own, so their deals add up to one sample."""
    if not pairs:
        return []
    sums = pl.concat(pairs).group_by("a", "b").sum().sort("b")
    return estimates.shares(sums).with_columns(pl.col("count") / WHOLE_WIN).to_dicts()


def _key(bot: BotVersion) -> _Key:
    return bot.author, bot.name, bot.version


@functools.lru_cache(maxsize=256)
def _counts(store: Store, run: str, revision: Revision) -> _Counts:
    results = Results(RunFolder(store, run))
    keys = [*map(_key, results.manifest.bots), _HOUSE_KEY]
    faults: dict[str, dict[str, int]] = {name: {} for name in results.names}
    for name, kind, games in results.faults().iter_rows():
        faults[name][kind] = games
    appearances = {
        keys[bot]: Appearance(run, results.names[bot], games, faults[results.names[bot]])
        for bot, games in estimates.cells(results.counts, "win").select("a", "n").iter_rows()
    }
    # A disqualified bot forfeits unasked, which says nothing about how the two compare.
    is_out = pl.any_horizontal(pl.col("a", "b").is_in(list(results.disqualified)))
    one_way = estimates.cells(results.counts, "head_to_head").filter(~is_out)
    x, n, xx, xn, nn = map(pl.col, ("x", "n", "xx", "xn", "nn"))
    other_way = one_way.with_columns(a=pl.col("b"), b=pl.col("a"), x=n - x, xx=nn - 2 * xn + xx, xn=nn - xn)
    return _Counts(keys, appearances, pl.concat([one_way, other_way]))
