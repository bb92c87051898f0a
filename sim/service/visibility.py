"""What a viewer may see of a run: never the luck that is still to come, nor the logs of another's bot."""

import copy
import dataclasses
import functools
import re
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from sim import bundled
from sim.errors import AleaError
from sim.replay.replayer import Replay
from sim.service.access import NotAllowedError, Viewer
from sim.service.db.jobs import is_seed_in_use
from sim.stats.summary import OUTPUT
from sim.store import Store
from sim.store.manifest import BotVersion, Note
from sim.store.runs import SERVICE_PREFIX, RunFolder
from sim.store.sweeps import SweepFolder
from sim.studies.diagnosis.result import Diagnosis
from sim.studies.sweep.results import COMPLETE, SweepResults
from sim.tournament.results import Results

HIDDEN_SEED = "hidden until its job ends"
_HIDDEN_LOG = "only its author sees the message"
_LOG_TO_COME = "its author sees the message once the job ends"


def _is_of_unfinished_sweep(run: RunFolder) -> bool:
    """A sweep that was started at the command line is no job, but its later variants meet this luck too."""
    name, _, variant = run.name.rpartition(".")
    if not (name and variant.isdecimal() and (run.store.sweep_path(name)).is_dir()):
        return False
    try:
        sweep = SweepFolder(run.store, name)
    except AleaError:
        return True
    return not all(map(sweep.read_comparison, range(len(sweep.record.variants))))


def may_see_luck(viewer: Viewer, results: Results) -> bool:
    """The seed, and the replays and exports that would give it away."""
    if viewer.is_organiser:
        return True
    folder = results.folder  # `results.manifest` may be without the seed
    is_in_use = is_seed_in_use(folder.store, folder.manifest.seed) or _is_of_unfinished_sweep(folder)
    return results.is_complete and not is_in_use


def seed_of_sweep(viewer: Viewer, sweep: SweepResults) -> str:
    seed = sweep.first.manifest.seed
    is_open = sweep.state == COMPLETE and not is_seed_in_use(sweep.folder.store, seed)
    return seed if is_open or viewer.is_organiser else HIDDEN_SEED


def may_see_logs(viewer: Viewer, bot: BotVersion) -> bool:
    """Messages, tracebacks and what it printed, any of which can quote its source."""
    return bot.builtin or viewer.owns(bot.author)


def results_seen_by(viewer: Viewer, results: Results) -> Results:
    """For pages, which then cannot show more than they are given."""
    if viewer.is_organiser:
        return results
    if results.name.startswith(SERVICE_PREFIX) and results.manifest.schedule.kind == "trial":
        viewer.must_own(results.manifest.bots[0].author, "see the games of a bot's diagnosis")
    is_open = may_see_luck(viewer, results)
    telling = set(results.summary.examples.filter(pl.col("message").is_not_null())["bot"])
    own = {bot for bot in telling if is_open and may_see_logs(viewer, results.manifest.bots[bot])}
    return results if is_open and own == telling else _redacted(results, is_open, frozenset(own))


@functools.lru_cache(maxsize=16)  # a copy works out its ratings for itself
def _redacted(results: Results, is_open: bool, own: frozenset[int]) -> Results:
    seen = copy.copy(results)
    is_own, hidden = pl.col("bot").is_in(list(own)), _HIDDEN_LOG if is_open else _LOG_TO_COME
    examples = results.summary.examples.filter(is_own | (pl.col("reason") != OUTPUT)).with_columns(
        message=pl.when(is_own | pl.col("message").is_null()).then("message").otherwise(pl.lit(hidden)),
        traceback=pl.when(is_own).then("traceback").otherwise(pl.lit("")),
    )
    seen.summary = dataclasses.replace(results.summary, examples=examples)
    seen.stored_shards = dataclasses.replace(results.stored_shards, summary=seen.summary)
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


def diagnosis_seen_by(viewer: Viewer, store: Store, diagnosis: Diagnosis) -> Diagnosis:
    """For a viewer who owns its bot. Its positions show the luck of its seed."""
    if viewer.is_organiser:
        return diagnosis
    seen = diagnosis.model_copy(deep=True)
    manifest = seen.setting.manifest
    is_open = not is_seed_in_use(store, manifest.seed)
    for bot, conduct in zip(manifest.bots, seen.setting.conduct, strict=True):
        if not (is_open and may_see_logs(viewer, bot)):
            conduct.first_fault, conduct.traceback = "", ""
    if not is_open:
        seen.setting.manifest = manifest.model_copy(update={"seed": HIDDEN_SEED})
        for weakness in seen.weaknesses:
            weakness.examples = []
    return seen


def notes_seen_by(viewer: Viewer, notes: Iterable[Note]) -> list[str]:
    return [note.text for note in notes if viewer.is_organiser or note.audience == "everyone"]


def without_paths(store: Store, text: str) -> str:
    """The server's own folders read `…`. Any other path is the user's, and stays."""
    return _own_folders(store).sub("…", text) if "/" in text or "\\" in text else text


@functools.cache
def _own_folders(store: Store) -> re.Pattern[str]:
    places = [store.root, Path.home(), bundled.folder("bots").parent]
    places += map(Path, (sys.prefix, sys.base_prefix, tempfile.gettempdir()))
    folders = {form for place in places for form in (place.absolute(), place.resolve())}
    longest_first = sorted((str(each) for each in folders if each != each.parent), key=len, reverse=True)
    return re.compile(rf"(?<![\w/])(?:{'|'.join(map(re.escape, longest_first))})(?![\w-])")
