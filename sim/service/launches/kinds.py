"""The kinds of job that the organiser can launch: how each is planned, named and played."""

import dataclasses
import functools
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from sim.phrases import counted, listed
from sim.reports import balance, deck_tuning, duel, rule_search, run
from sim.reports import sweep as sweep_report
from sim.service.db.jobs import Job
from sim.service.jobs.running import RunningJob
from sim.service.launches.specs import Order
from sim.service.launches.timings import TIMING, timing_of
from sim.store import Store
from sim.store.manifest import Manifest, now
from sim.store.runs import RunFolder
from sim.store.sweeps import SweepFolder
from sim.studies.balance.plan import BalancePlan, plan_balance
from sim.studies.balance.playing import play_balance
from sim.studies.balance.request import BalanceRequest
from sim.studies.deck_tuning.plan import TuningPlan, plan_tuning
from sim.studies.deck_tuning.playing import Measurements, tune
from sim.studies.deck_tuning.request import MEASUREMENTS, TuningRequest
from sim.studies.duel.plan import DuelPlan, plan_duel
from sim.studies.duel.playing import play_duel
from sim.studies.duel.request import DuelRequest
from sim.studies.duel.score import DuelScore
from sim.studies.rule_search.plan import RuleSearchPlan, plan_rule_search
from sim.studies.rule_search.playing import likely_runs, search_rules
from sim.studies.rule_search.request import RuleSearchRequest
from sim.studies.sweep.plan import SweepPlan, plan_sweep
from sim.studies.sweep.request import SweepRequest
from sim.studies.sweep.runner import resume_sweep
from sim.tournament.plan import Plan, plan_run
from sim.tournament.requests import PlayRequest, RunRequest
from sim.tournament.results import Results

Result = dict[str, Any]


class Kind(NamedTuple):
    label: str
    verb: str  # of its command
    request: type[PlayRequest]
    plan: Callable[[Any, Store], Any]
    manifests: Callable[[Any], list[Manifest]]  # of a plan: one for each run, stored or not
    subject: Callable[[Any, Manifest], str]  # of a request, for the job's title, which anyone may read
    play: Callable[[RunningJob, Order, Callable[[], Any]], Result]  # given its planner
    create: Callable[[Store, str | None, Any, datetime], RunFolder | SweepFolder] | None = (
        None  # if it is stored
    )


def is_anothers(store: Store, job: Job, order: Order) -> bool:
    """Whether a run or sweep that the job did not make has its name, as can happen after a restore.

    The seed alone cannot tell, because the organiser may give one seed to many jobs.
    """
    name = order.stored_as or ""
    if order.spec.kind == "sweep" and store.has_sweep(name):
        record = SweepFolder(store, name).record
        seed, created = record.variants[0].manifest.seed, record.created
    elif order.spec.kind == "tournament" and store.has_run(name):
        manifest = RunFolder(store, name).manifest
        seed, created = manifest.seed, manifest.created
    else:
        return False
    return seed != job.seed or order.created not in (None, created)


def _create_run(store: Store, name: str | None, plan: Plan, created: datetime) -> RunFolder:
    return RunFolder.create(store, name, plan.with_changes(created=created).manifest, plan.copies())


def _play_tournament(running: RunningJob, order: Order, plan: Callable[[], Plan]) -> Result:
    created = order.created or now()
    results = running.play_run(order.stored_as or "", lambda: plan().with_changes(created=created))
    return {"verdict": str(run.verdict(results)), "warnings": run.warnings(results)}


def _create_sweep(store: Store, name: str | None, plan: SweepPlan, created: datetime) -> SweepFolder:
    return SweepFolder.create(store, name, plan.record.model_copy(update={"created": created}), plan.copies())


def _play_sweep(running: RunningJob, order: Order, plan: Callable[[], SweepPlan]) -> Result:
    store, name = running.settings.store, order.stored_as or ""
    if store.has_sweep(name):
        folder = SweepFolder.open(store, name)
    else:
        folder = _create_sweep(store, name, plan(), order.created or now())
    sweep = resume_sweep(folder, running.context)
    return {"verdict": str(sweep_report.verdict(sweep)), "warnings": sweep_report.warnings(sweep)}


@functools.lru_cache(maxsize=16)
def _played_so_far(store: Store, job: int, created: datetime) -> dict[Any, Any]:
    """Of a job that stores nothing, while it is paused. After a restart it plays the same games again.

    A restored database gives a job's number out again, and two jobs may have been given one seed.
    """
    return {}


def _play_duel(running: RunningJob, _: Order, plan: Callable[[], DuelPlan]) -> Result:
    planned, kept = plan(), _played_so_far(running.settings.store, running.job.id, running.job.created)
    score = kept.setdefault(DuelScore, DuelScore(planned))
    return duel.as_json(play_duel(planned, running.context, score=score))


def _play_tuning(running: RunningJob, _: Order, plan: Callable[[], TuningPlan]) -> Result:
    planned = plan()
    kept: Measurements = _played_so_far(running.settings.store, running.job.id, running.job.created)
    tuned, manifest = tune(planned, running.context, kept), planned.run.manifest
    seconds = sum(measurement.seconds for measurement in kept.values()) / len(kept)
    timing = timing_of(manifest, tuned.before.summary.conduct, manifest.games, seconds)
    return {
        **deck_tuning.as_json(tuned),
        "side_effects": deck_tuning.side_effects(tuned),
        "deck": tuned.deck.model_dump(mode="json"),
        "rows": tuned.rows(),
        "given_deck": planned.deck.model_dump(mode="json"),
        TIMING: timing and timing.model_dump(mode="json"),  # since it leaves no run to learn from
    }


def _play_balance(running: RunningJob, order: Order, plan: Callable[[], BalancePlan]) -> Result:
    games = list[int]()

    def play(name: str, run: Plan, before: int, total: int) -> Results:
        games.append(run.manifest.games)
        return running.play_run(running.name_for_run(name), lambda: run, before, total)

    name = getattr(order.spec, "name", None) or f"balance-{running.job.id}"
    judged = play_balance(plan(), running.settings.store, name, play)
    running.context.on_progress(sum(games), sum(games))  # some runs may not have been needed
    return {**balance.as_json(judged), "warnings": balance.warnings(judged)}


def _play_search(running: RunningJob, _: Order, plan: Callable[[], RuleSearchPlan]) -> Result:
    kept = _played_so_far(running.settings.store, running.job.id, running.job.created)
    found = search_rules(plan(), running.context, kept)
    return {
        **rule_search.as_json(found),
        "said": dataclasses.asdict(rule_search.verdict(found)),
        "setting": rule_search.setting(found),
        "table": rule_search.table(found).as_text(),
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
        create=_create_run,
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
    "balance": Kind(
        label="Report card",
        verb="balance",
        request=BalanceRequest,
        plan=plan_balance,
        manifests=lambda plan: [plan.runs[0].manifest],
        subject=lambda request, manifest: (
            f"the rules of {request.like}" if request.like else "played by " + listed(manifest.labels, 3)
        ),
        play=_play_balance,
    ),
    "search": Kind(
        label="Search for rules",
        verb="find-rules",
        request=RuleSearchRequest,
        plan=plan_rule_search,
        manifests=likely_runs,
        subject=lambda request, manifest: f"varying {listed(list(request.vary)) or 'any rule'}",
        play=_play_search,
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
