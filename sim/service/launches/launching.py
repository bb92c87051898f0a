"""Tournaments, duels, sweeps and tunings that the organiser starts from a page."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from sim.errors import AleaError, NameTakenError, Option
from sim.games import get_game
from sim.phrases import counted
from sim.service.access import ORGANISER, OverLimitError, Viewer
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.db.jobs import Job, Priority
from sim.service.jobs import job_queue
from sim.service.launches.forecast import Forecast, forecast
from sim.service.launches.kinds import KINDS, order_of
from sim.service.launches.plans import (
    Planned,
    bots_of,
    command_of,
    keep_attachments,
    manifests_of,
    pinned,
    plan_of,
)
from sim.service.launches.specs import Duel, Order, Spec, Sweep, Tournament, Tuning
from sim.service.settings import Settings
from sim.store import Store
from sim.store.manifest import Manifest
from sim.store.runs import RunFolder, check_new_run_name
from sim.store.sweeps import SweepFolder, check_new_sweep_name, sweep_names
from sim.studies.sweep.plan import SweepPlan
from sim.tournament.plan import Plan, checked_seed, parse_games


class Preview(NamedTuple):
    games: int  # in all; of a duel, at most
    forecast: Forecast
    command: str


class JobDetails(NamedTuple):
    job: Job  # as the viewer may see it
    stored_as: str | None  # its run or sweep, which anyone may open
    command: str  # for the organiser


def preview(settings: Settings, viewer: Viewer, spec: Spec) -> Preview:
    """Refuses whatever `launch` would, and changes nothing."""
    viewer.must_organise("launch a job")
    order, planned = _checked(settings, spec)
    manifests = manifests_of(spec, planned)
    time = forecast(settings, manifests, spec.precision if isinstance(spec, Duel) else None)
    return Preview(sum(each.games for each in manifests), time, command_of(order, settings.store))


def launch(settings: Settings, viewer: Viewer, spec: Spec, request: str | None = None) -> int:
    """The job's number. However often one `request` comes, it starts one job."""
    viewer.must_organise("launch a job")
    store = settings.store
    try:
        order, planned = _checked(settings, spec.model_copy(update={"seed": checked_seed(spec.seed)}))
    except AleaError:
        if request and (number := started_by(store, request)):  # which has taken the name
            return number
        raise
    folder = None
    try:
        with writing(store) as records:
            key = request and _key(request)
            if known := jobs.number_of(records, key):
                return known
            keep_attachments(spec, store.attachments)
            folder = _reserve(store, spec, planned)
            order = order.model_copy(update={"stored_as": folder and folder.name})
            title, stored = _title(order, manifests_of(spec, planned)), order.model_dump(mode="json")
            return jobs.enqueue(
                records, spec.kind, title, stored, Priority.LAUNCHED, key=key, seed=order.spec.seed
            )
    except AleaError:
        if folder:
            folder.remove()
        raise


def _key(request: str) -> str:
    return f"launch {request}"


def started_by(store: Store, request: str) -> int | None:
    return next((job.id for job in jobs.by_keys(store, [_key(request)]).values()), None)


def _checked(settings: Settings, spec: Spec) -> tuple[Order, Planned]:
    games = parse_games(spec.games)
    if games * spec.runs > settings.most_games:
        asked = f"{spec.runs:,} times {games:,}" if spec.runs > 1 else f"{games:,}"
        raise OverLimitError(
            f"A job may play {settings.most_games:,} games in all, and this one asks for {asked}. "
            "Ask for fewer, or start the service with a higher --most-games."
        )
    bots = bots_of(spec, settings.store)
    is_limited = not spec.lifts_mean_time and not all(bot.builtin for bot in bots)
    order = Order(
        spec=spec.model_copy(update={"bots": tuple(map(pinned, bots))}),
        mean_time=settings.mean_time if is_limited else None,
    )
    with tempfile.TemporaryDirectory(prefix="alea-launch-") as folder:
        keep_attachments(spec, Path(folder))
        planned = plan_of(order, settings.store, Path(folder))
    _check_name(settings.store, spec)
    return order, planned


def _check_name(store: Store, spec: Spec) -> None:
    if not isinstance(spec, Tournament | Sweep) or spec.name is None:
        return
    check_new_run_name(store, spec.name)
    if isinstance(spec, Sweep):
        check_new_sweep_name(store, spec.name, spec.runs)
        check_new_run_name(store, f"{spec.name}.0")
    # A variant's run is made only when its turn comes.
    if (variant := re.fullmatch(r"(.+)\.\d+", spec.name)) and variant[1] in sweep_names(store):
        raise NameTakenError(
            f"{spec.name!r} is kept for the sweep {variant[1]!r}. Choose another ", Option("name"), "."
        )


def _reserve(store: Store, spec: Spec, planned: Planned) -> RunFolder | SweepFolder | None:
    """Its folder holds the name against commands too, and copies of the bots against upgrades."""
    _check_name(store, spec)
    if isinstance(spec, Tournament) and isinstance(planned, Plan):
        return RunFolder.create(store, spec.name, planned.manifest, planned.copies())
    if isinstance(spec, Sweep) and isinstance(planned, SweepPlan):
        return SweepFolder.create(store, spec.name, planned.record, planned.copies())
    return None


def _title(order: Order, manifests: list[Manifest]) -> str:
    """Anyone may read it."""
    spec, first = order.spec, manifests[0]
    sizes = sorted({each.players for each in manifests})
    table = f"{get_game(spec.game).title} for {', '.join(map(str, sizes))}"
    match spec:
        case Tournament():
            return f"Tournament {order.stored_as}: {table}, {counted(len(first.bots), 'bot')}"
        case Duel():
            return f"Duel of {' and '.join(first.labels)}: {table}"
        case Sweep():
            return f"Sweep {order.stored_as}: {table}, varying {' and '.join(spec.vary)}"
        case Tuning():
            return f"Tuning of the deck {first.rules['deck']}: {table}"


def details_of(store: Store, viewer: Viewer, job: Job) -> JobDetails:
    """Of a job from `jobs.job` or `jobs.recent`, whether it was launched or not."""
    if job.kind not in KINDS:
        return JobDetails(job_queue.seen_by(viewer, job), None, "")
    order = order_of(job if job.spec else job_queue.job(store, ORGANISER, job.id))
    command = command_of(order, store) if viewer.is_organiser else ""
    return JobDetails(job_queue.seen_by(viewer, job), order.stored_as, command)
