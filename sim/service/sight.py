"""What a viewer may see of a run: never the luck that is still to come, nor the logs of another's bot."""

import copy
import dataclasses
import functools
from pathlib import Path

import polars as pl

from sim.service.access import NotAllowedError, Viewer
from sim.service.database import reading
from sim.stats.summary import OUTPUT
from sim.store.manifest import BotVersion
from sim.tournament.replay import Replay
from sim.tournament.results import Results

HIDDEN_SEED = "hidden until its job ends"
_HIDDEN_LOG = "only its author sees the message"


def is_seed_in_use(store: Path, seed: str) -> bool:
    """A job of several runs, such as a sweep, plays them all on one seed."""
    with reading(store) as records:
        return bool(
            records.execute("SELECT 1 FROM jobs WHERE state != 'done' AND seed = ?", (seed,)).fetchone()
        )


def may_see_luck(viewer: Viewer, results: Results) -> bool:
    """The seed, and the replays and exports that would give it away."""
    if viewer.is_organiser:
        return True
    folder = results.folder  # `results.manifest` may be without the seed
    return results.is_complete and not is_seed_in_use(folder.store, folder.manifest.seed)


def may_see_logs(viewer: Viewer, bot: BotVersion) -> bool:
    """Messages, tracebacks and what it printed, any of which can quote its source."""
    return bot.builtin or viewer.owns(bot.author)


def results_seen_by(viewer: Viewer, results: Results) -> Results:
    """For pages, which then cannot show more than they are given."""
    if viewer.is_organiser:
        return results
    is_open = may_see_luck(viewer, results)
    telling = set(results.summary.examples.filter(pl.col("message").is_not_null())["bot"])
    own = {bot for bot in telling if is_open and may_see_logs(viewer, results.manifest.bots[bot])}
    return results if is_open and own == telling else _redacted(results, is_open, frozenset(own))


@functools.lru_cache(maxsize=16)  # a copy works out its ratings for itself
def _redacted(results: Results, is_open: bool, own: frozenset[int]) -> Results:
    seen = copy.copy(results)
    is_own = pl.col("bot").is_in(list(own))
    examples = results.summary.examples.filter(is_own | (pl.col("reason") != OUTPUT)).with_columns(
        message=pl.when(is_own | pl.col("message").is_null()).then("message").otherwise(pl.lit(_HIDDEN_LOG)),
        traceback=pl.when(is_own).then("traceback").otherwise(pl.lit("")),
    )
    seen.summary = dataclasses.replace(results.summary, examples=examples)
    seen.holdings = dataclasses.replace(results.holdings, summary=seen.summary)
    if not is_open:
        seen.manifest = results.manifest.model_copy(update={"seed": HIDDEN_SEED})
    return seen


def must_see_luck(viewer: Viewer, results: Results) -> None:
    if not may_see_luck(viewer, results):
        raise NotAllowedError("Replays stay hidden until the job that plays this run has ended.")


def replay_seen_by(viewer: Viewer, results: Results, replay: Replay) -> Replay:
    must_see_luck(viewer, results)
    bots = [results.manifest.bots[number] for number in replay.record.bots]
    hidden = {seat for seat, bot in enumerate(bots) if not may_see_logs(viewer, bot)}
    steps = [
        step._replace(output="", fault=step.fault and step.fault._replace(message=_HIDDEN_LOG, traceback=""))
        if step.seat in hidden
        else step
        for step in replay.steps
    ]
    return dataclasses.replace(replay, steps=tuple(steps))
