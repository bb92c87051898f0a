"""The kinds of job that the organiser can launch: how each is planned, named and played."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from sim.errors import StoreError
from sim.phrases import counted
from sim.reports import deck_tuning, duel, run
from sim.reports import sweep as sweep_report
from sim.service.jobs.running import RunningJob
from sim.service.launches.timings import TIMING, timing_of
from sim.store import Store
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder
from sim.store.sweeps import SweepFolder
from sim.studies.deck_tuning.plan import TuningPlan, plan_tuning
from sim.studies.deck_tuning.playing import Measurements, tune
from sim.studies.deck_tuning.request import MEASUREMENTS, TuningRequest
from sim.studies.duel.plan import DuelPlan, plan_duel
from sim.studies.duel.playing import play_duel
from sim.studies.duel.request import DuelRequest
from sim.studies.duel.score import DuelScore
from sim.studies.sweep.plan import SweepPlan, plan_sweep
from sim.studies.sweep.request import SweepRequest
from sim.studies.sweep.runner import resume_sweep
from sim.tournament.plan import Plan, plan_run
from sim.tournament.requests import PlayRequest, RunRequest

Result = dict[str, Any]


class Kind(NamedTuple):
    label: str
    verb: str  # of its command
    request: type[PlayRequest]
    plan: Callable[[Any, Store], Any]
    manifests: Callable[[Any], list[Manifest]]  # of a plan: one for each time that it plays its `games`
    subject: Callable[[Any, Manifest], str]  # of a request, for the job's title, which anyone may read
    play: Callable[[RunningJob, str, Callable[[], Any]], Result]  # given its stored name and its planner
    create: Callable[[Store, str | None, Any], RunFolder | SweepFolder] | None = None  # if it is stored


def _check_is_own(running: RunningJob, name: str, found: Manifest) -> None:
    if found.seed != running.job.seed:
        raise StoreError(f"{name!r} is no longer what this job planned. Rename its folder, then resume.")


def _play_tournament(running: RunningJob, name: str, plan: Callable[[], Plan]) -> Result:
    store = running.settings.store
    if store.has_run(name):
        _check_is_own(running, name, RunFolder(store, name).manifest)
    results = running.play_run(name, plan)
    return {"verdict": str(run.verdict(results)), "warnings": run.warnings(results)}


def _create_sweep(store: Store, name: str | None, plan: SweepPlan) -> SweepFolder:
    return SweepFolder.create(store, name, plan.record, plan.copies())


def _play_sweep(running: RunningJob, name: str, plan: Callable[[], SweepPlan]) -> Result:
    store = running.settings.store
    folder = SweepFolder.open(store, name) if store.has_sweep(name) else _create_sweep(store, name, plan())
    _check_is_own(running, name, folder.record.variants[0].manifest)
    sweep = resume_sweep(folder, running.context)
    return {"verdict": str(sweep_report.verdict(sweep)), "warnings": sweep_report.warnings(sweep)}


@functools.lru_cache(maxsize=16)
def _played_so_far(store: Store, job: int, seed: str) -> dict[Any, Any]:
    """Of a job that stores nothing, while it is paused. After a restart it plays the same games again."""
    return {}


def _play_duel(running: RunningJob, _: str, plan: Callable[[], DuelPlan]) -> Result:
    planned, kept = plan(), _played_so_far(running.settings.store, running.job.id, running.job.seed)
    score = kept.setdefault(DuelScore, DuelScore(planned))
    return duel.as_json(play_duel(planned, running.context, score=score))


def _play_tuning(running: RunningJob, _: str, plan: Callable[[], TuningPlan]) -> Result:
    planned = plan()
    kept: Measurements = _played_so_far(running.settings.store, running.job.id, running.job.seed)
    tuned, manifest = tune(planned, running.context, kept), planned.run.manifest
    seconds = sum(measurement.seconds for measurement in kept.values()) / len(kept)
    timing = timing_of(manifest, tuned.before.summary.conduct, manifest.games, seconds)
    return {
        **deck_tuning.as_json(tuned),
        "side_effects": deck_tuning.side_effects(tuned),
        "deck": tuned.deck.model_dump(mode="json"),
        "given_deck": planned.deck.model_dump(mode="json"),
        TIMING: timing and timing.model_dump(mode="json"),  # since it leaves no run to learn from
    }


KINDS = {
    "tournament": Kind(
        label="Tournament",
        verb="run",
        request=RunRequest,
        plan=plan_run,
        manifests=lambda plan: [plan.manifest],
        subject=lambda request, manifest: counted(len(manifest.bots), "bot"),
        play=_play_tournament,
        create=lambda store, name, plan: RunFolder.create(store, name, plan.manifest, plan.copies()),
    ),
    "duel": Kind(
        label="Duel",
        verb="duel",
        request=DuelRequest,
        plan=plan_duel,
        manifests=lambda plan: [plan.run.manifest],
        subject=lambda request, manifest: " against ".join(manifest.labels),
        play=_play_duel,
    ),
    "sweep": Kind(
        label="Sweep",
        verb="sweep",
        request=SweepRequest,
        plan=plan_sweep,
        manifests=lambda plan: [variant.manifest for variant in plan.record.variants],
        subject=lambda request, manifest: f"varying {' and '.join(request.vary)}",
        play=_play_sweep,
        create=_create_sweep,
    ),
    "tuning": Kind(
        label="Deck tuning",
        verb="tune",
        request=TuningRequest,
        plan=plan_tuning,
        manifests=lambda plan: [plan.run.manifest] * MEASUREMENTS,
        subject=lambda request, manifest: f"the deck {manifest.rules['deck']}",
        play=_play_tuning,
    ),
}
