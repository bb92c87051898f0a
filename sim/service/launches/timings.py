"""How long play has taken in this store. It reads only manifests, summaries and the service's records."""

import functools
from typing import Any

import polars as pl
from pydantic import BaseModel

from sim.errors import AleaError
from sim.estimate import Estimate
from sim.service.db import jobs, submissions
from sim.stats import estimates
from sim.stats.summary import DECISIONS, LOST_PROCESSES, THINKING_NS
from sim.store import Store
from sim.store.manifest import BotVersion, Manifest
from sim.store.runs import SERVICE_PREFIX, Revision, RunFolder, manifest_changed_at, run_names

TIMING = "timing"  # its key in a job's result
_ENOUGH = 12


class Timing(BaseModel):
    players: int
    rules: dict[str, Any]
    is_hosted: bool  # some bot had a process of its own
    games: int
    seconds: float  # by the clock, on all workers at once
    decisions: dict[str, int]  # by `bot_key`
    thinking: dict[str, float]  # seconds, by `bot_key`


def bot_key(bot: BotVersion) -> str:
    return f"{bot.name}@{bot.version}"


def timing_of(manifest: Manifest, conduct: pl.DataFrame, games: int, seconds: float) -> Timing | None:
    """None where a bot lost its process: waits and forfeits say little of other games."""
    decisions, thinking = dict[str, int](), dict[str, float]()
    for bot, what, amount in conduct.select("bot", "what", "amount").iter_rows():
        key = bot_key(manifest.bots[bot])
        if what == LOST_PROCESSES:
            return None
        if what == DECISIONS:
            decisions[key] = decisions.get(key, 0) + amount
        elif what == THINKING_NS:
            thinking[key] = thinking.get(key, 0) + amount / 1e9
    if not (games and seconds and decisions):
        return None
    return Timing(
        players=manifest.players,
        rules=manifest.rules,
        is_hosted=not all(bot.builtin for bot in manifest.bots),
        games=games,
        seconds=seconds,
        decisions=decisions,
        thinking=thinking,
    )


def timings_for(store: Store, planned: Manifest) -> list[Timing]:
    """A few of its game, and as many more as it takes to time its bots."""
    tunings = jobs.last_done(store, "tuning", _ENOUGH)
    results = [job.result for job in tunings if job.result["game"] == planned.game and job.result[TIMING]]
    found, read = [Timing.model_validate(result[TIMING]) for result in results], 0
    untimed = set(map(bot_key, planned.bots))
    for folder in _likest_first(store, planned):
        is_wanted = read < _ENOUGH or not untimed.isdisjoint(map(bot_key, folder.manifest.bots))
        if is_wanted and (timing := _timing(folder, folder.revision())):
            found.append(timing)
            untimed -= timing.decisions.keys()
            read += 1
    return found


def earlier_meeting(store: Store, duel: Manifest) -> Estimate | None:
    """The first bot's share of the two bots' wins, in the run at this table that tells most of it."""
    pair, found = list(map(bot_key, duel.bots)), list[Estimate]()
    for folder in _likest_first(store, duel):
        manifest, keys = folder.manifest, list(map(bot_key, folder.manifest.bots))
        is_alike = (manifest.players, manifest.rules) == (duel.players, duel.rules)
        if is_alike and set(pair) <= set(keys) and len(found) < _ENOUGH:
            a, b = map(keys.index, pair)
            found += _meetings(folder, folder.revision(), a, b)
    return max(found, key=lambda share: share.occasions, default=None)


@functools.lru_cache(256)
def _meetings(folder: RunFolder, revision: Revision, a: int, b: int) -> list[Estimate]:
    checkpoint = folder.read_checkpoint()
    if not (checkpoint and "counts" in checkpoint.tables):
        return []
    shares = estimates.head_to_head(checkpoint.tables["counts"]).filter(a=a, b=b)
    return [Estimate.of(row) for row in shares.to_dicts()]


def _likest_first(store: Store, planned: Manifest) -> list[RunFolder]:
    """Placements are many and short, so they come after the other runs."""
    folders = [_folder(store, name, manifest_changed_at(store, name)) for name in run_names(store)]
    return sorted(
        (each for each in folders if each and each.manifest.game == planned.game),
        key=lambda each: (
            each.manifest.players != planned.players,
            each.name.startswith(f"{SERVICE_PREFIX}placement"),
            -each.manifest.created.timestamp(),
        ),
    )


@functools.lru_cache(4096)
def _folder(store: Store, name: str, changed_at: int | None) -> RunFolder | None:
    try:
        return RunFolder(store, name)
    except AleaError:
        return None


@functools.lru_cache(256)
def _timing(folder: RunFolder, revision: Revision) -> Timing | None:
    checkpoint = folder.read_checkpoint()
    if not (checkpoint and {"counts", "conduct"} <= checkpoint.tables.keys()):
        return None
    games = int(estimates.cells(checkpoint.tables["counts"], "rounds")["n"].sum())
    return timing_of(folder.manifest, checkpoint.tables["conduct"], games, checkpoint.ledger.play_seconds)


def checked_thinking(store: Store, bot: BotVersion) -> float | None:
    """The seconds a decision that the check of its upload found, at the game's usual table."""
    for receipt in submissions.checks_of(store, bot.version):
        if receipt.bot and bot_key(receipt.bot) == bot_key(bot) and receipt.check and receipt.check.tables:
            return receipt.check.tables[0].seconds_a_decision
    return None
