"""How the runner plays each kind of launch."""

import time
from typing import Any, TypeVar

from sim.errors import AleaError
from sim.reports import deck_tuning, run
from sim.reports import duel as duel_report
from sim.reports import sweep as sweep_report
from sim.service.db.jobs import Job
from sim.service.jobs.running import JobKind, RunningJob
from sim.service.launches.plans import plan_of
from sim.service.launches.specs import Duel, Order
from sim.service.launches.timings import TIMING, timing_of
from sim.store.files import check_format
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder
from sim.store.sweeps import SweepFolder
from sim.studies.deck_tuning.plan import TuningPlan
from sim.studies.deck_tuning.playing import tune
from sim.studies.duel import result
from sim.studies.duel.playing import expected_games, play_duel
from sim.studies.sweep.plan import SweepPlan
from sim.studies.sweep.runner import resume_sweep
from sim.tournament.plan import Plan

Planned = TypeVar("Planned", Plan, SweepPlan, TuningPlan)


def order_of(job: Job) -> Order:
    check_format(job.spec.get("format"), f"Job {job.id}")
    return Order.model_validate(job.spec)


def _plan(running: RunningJob, kind: type[Planned]) -> Planned:
    store = running.settings.store
    planned = plan_of(order_of(running.job), store, store.attachments)
    assert isinstance(planned, kind)
    return planned


def _check_is_own(running: RunningJob, name: str, found: Manifest) -> None:
    if found.seed != running.job.seed:
        raise AleaError(f"{name!r} is no longer what this job planned. Rename its folder, then resume.")


def _play_tournament(running: RunningJob) -> dict[str, Any]:
    store, name = running.settings.store, str(order_of(running.job).stored_as)
    if store.has_run(name):
        _check_is_own(running, name, RunFolder(store, name).manifest)
    results = running.play_run(name, lambda: _plan(running, Plan))
    return {"verdict": str(run.verdict(results)), "warnings": run.warnings(results)}


def _play_sweep(running: RunningJob) -> dict[str, Any]:
    store, name = running.settings.store, str(order_of(running.job).stored_as)
    if not store.has_sweep(name):
        planned = _plan(running, SweepPlan)
        SweepFolder.create(store, name, planned.record, planned.copies())
    folder = SweepFolder.open(store, name)
    _check_is_own(running, name, folder.record.variants[0].manifest)
    sweep = resume_sweep(folder, running.context)
    return {"verdict": str(sweep_report.verdict(sweep)), "warnings": sweep_report.warnings(sweep)}


def _play_duel(running: RunningJob) -> dict[str, Any]:
    spec, plan = order_of(running.job).spec, _plan(running, Plan)
    assert isinstance(spec, Duel)
    tell = running.context.on_progress or (lambda done, total: None)

    def on_progress(so_far: result.Duel) -> None:
        if so_far.verdict == "undecided":
            tell(so_far.games, min(plan.manifest.games, expected_games(so_far, spec.precision)))

    tell(0, plan.manifest.games)
    duel = play_duel(plan, spec.precision, on_progress)
    tell(duel.games, duel.games)
    return duel_report.as_json(duel)


def _play_tuning(running: RunningJob) -> dict[str, Any]:
    plan, started = _plan(running, TuningPlan), time.monotonic()
    tuned, manifest = tune(plan, running.context), plan.run.manifest
    seconds = (time.monotonic() - started) / tuned.measurements
    timing = timing_of(manifest, tuned.before.summary.conduct, manifest.games, seconds)
    return {
        **deck_tuning.as_json(tuned),
        "side_effects": deck_tuning.side_effects(tuned),
        "deck": tuned.deck.model_dump(mode="json"),
        "given_deck": plan.deck.model_dump(mode="json"),
        TIMING: timing and timing.model_dump(mode="json"),  # since it leaves no run to learn from
    }


KINDS = {
    "tournament": JobKind(_play_tournament, can_pause=True),
    "sweep": JobKind(_play_sweep, can_pause=True),
    "duel": JobKind(_play_duel, can_pause=False),
    "tuning": JobKind(_play_tuning, can_pause=False),
}
