"""Tournaments, duels, sweeps and tunings that the organiser starts from a page."""

import contextlib
import re
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import AleaError, NameTakenError, Option, StoreError
from sim.games import get_game
from sim.service.access import ORGANISER, OverLimitError, Viewer
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.db.jobs import Job, Priority
from sim.service.jobs import job_queue
from sim.service.jobs.running import RunningJob
from sim.service.launches.forecast import Forecast, forecast
from sim.service.launches.kinds import KINDS, Result, is_anothers
from sim.service.launches.plans import bots_of, command_of, keep_attachments, pinned, plan_of, request_of
from sim.service.launches.specs import Launch, Order
from sim.service.settings import Settings
from sim.store import Store
from sim.store.files import check_format
from sim.store.manifest import Manifest, now
from sim.store.runs import RunFolder, check_new_run_name
from sim.store.sweeps import SweepFolder, check_new_sweep_name, sweep_names
from sim.studies.sweep.plan import with_variants_of_its_sweep
from sim.studies.sweep.request import SweepRequest
from sim.tournament.plan import seed_or_random
from sim.tournament.requests import PlayRequest, RunRequest, parse_seed


class Preview(NamedTuple):
    games: int  # in all; of a duel, at most
    forecast: Forecast
    command: str


class JobDetails(NamedTuple):
    job: Job  # as the viewer may see it
    stored_as: str | None  # its run or sweep, which anyone may open
    command: str  # for the organiser


def preview(settings: Settings, viewer: Viewer, spec: Launch) -> Preview:
    """Refuses whatever `launch` would, and changes nothing."""
    viewer.must_organise("launch a job")
    order, asked, planned = _checked(settings, spec)
    kind = KINDS[spec.kind]
    manifests = kind.manifests(planned)
    time = forecast(settings, manifests, kind.create is not None, getattr(asked, "precision", None))
    return Preview(sum(each.games for each in manifests), time, command_of(order, settings.store))


def launch(settings: Settings, viewer: Viewer, spec: Launch, request: str | None = None) -> int:
    """The job's number. However often one `request` comes, it starts one job."""
    viewer.must_organise("launch a job")
    store, kind, key = settings.store, KINDS[spec.kind], request and _key(request)
    seed = seed_or_random(parse_seed(getattr(spec, "seed", None)))
    try:
        order, asked, planned = _checked(settings, spec.model_copy(update={"seed": seed}))
    except NameTakenError:
        # The same request may have taken the name, and not yet stored its job. The lock waits for that.
        with writing(store) as records:
            if known := jobs.number_of(records, key):
                return known
        raise
    folder = None
    try:
        with writing(store) as records:
            if known := jobs.number_of(records, key):
                return known
            keep_attachments(spec, store.attachments)
            if kind.create and isinstance(asked, RunRequest):
                # Its folder holds the name against commands too, and copies of the bots against upgrades.
                _check_name(store, asked)
                folder = kind.create(store, asked.name, planned, created := now())
                order = order.model_copy(update={"stored_as": folder.name, "created": created})
            title, stored = _title(order, asked, kind.manifests(planned)), order.model_dump(mode="json")
            return jobs.enqueue(records, spec.kind, title, stored, Priority.LAUNCHED, key=key, seed=seed)
    except AleaError:
        if folder:
            folder.remove()
        raise


def _key(request: str) -> str:
    return f"launch {request}"


def started_by(store: Store, request: str) -> int | None:
    return next((job.id for job in jobs.by_keys(store, [_key(request)]).values()), None)


def _checked(settings: Settings, spec: Launch) -> tuple[Order, PlayRequest, Any]:
    """With its plan."""
    bots = bots_of(spec, settings.store)
    is_limited = not spec.lifts_mean_time and not all(bot.builtin for bot in bots)
    with_versions = spec.model_copy(update={"bots": tuple(map(pinned, bots))})
    order = Order(spec=with_versions, mean_time=settings.mean_time if is_limited else None)
    asked = request_of(order, settings.store.attachments)
    if isinstance(asked, SweepRequest):
        asked = with_variants_of_its_sweep(asked, settings.store)
    if asked.games * asked.runs > settings.most_games:
        games = f"{asked.runs:,} times {asked.games:,}" if asked.runs > 1 else f"{asked.games:,}"
        raise OverLimitError(
            f"A job may play {settings.most_games:,} games in all, and this one asks for {games}. "
            "Ask for fewer, or start `alea serve` with a higher --most-games."
        )
    with tempfile.TemporaryDirectory(prefix="alea-launch-") as folder:
        keep_attachments(spec, Path(folder))
        planned = plan_of(order, settings.store, Path(folder))
    if isinstance(asked, RunRequest):
        _check_name(settings.store, asked)
    return order, asked, planned


def _check_name(store: Store, spec: RunRequest) -> None:
    if spec.name is None:
        return
    check_new_run_name(store, spec.name)
    if isinstance(spec, SweepRequest):
        check_new_sweep_name(store, spec.name, spec.runs)
        check_new_run_name(store, f"{spec.name}.0")
    # A variant's run is made only when its turn comes.
    if (variant := re.fullmatch(r"(.+)\.\d+", spec.name)) and variant[1] in sweep_names(store):
        raise NameTakenError(
            f"{spec.name!r} is kept for the sweep {variant[1]!r}. Choose another ", Option("name"), "."
        )


def _title(order: Order, asked: PlayRequest, manifests: list[Manifest]) -> str:
    kind, sizes = KINDS[order.spec.kind], ", ".join(map(str, sorted({each.players for each in manifests})))
    named = f"{kind.label} {order.stored_as}" if order.stored_as else kind.label
    return f"{named}: {get_game(asked.game).title} for {sizes}, {kind.subject(asked, manifests[0])}"


def order_of(job: Job) -> Order:
    check_format(job.spec.get("format"), f"Job {job.id}")
    return Order.model_validate(job.spec)


def play(running: RunningJob) -> Result:
    order, store = order_of(running.job), running.settings.store
    if is_anothers(store, running.job, order):
        name = order.stored_as
        raise StoreError(f"{name!r} is no longer what this job planned. Rename its folder, then resume.")
    return KINDS[order.spec.kind].play(running, order, lambda: plan_of(order, store, store.attachments))


def details_of(store: Store, viewer: Viewer, job: Job) -> JobDetails:
    """Of a job from `job_queue.job` or `job_queue.recent`, whether it was launched or not."""
    if job.kind not in KINDS:
        return JobDetails(job_queue.seen_by(viewer, job), None, "")
    whole = job if job.spec else job_queue.job(store, ORGANISER, job.id)
    order = order_of(whole)
    stored_as = order.stored_as
    with contextlib.suppress(AleaError):  # a damaged run's own page explains it
        stored_as = None if is_anothers(store, whole, order) else stored_as
    command = command_of(order, store) if viewer.is_organiser else ""
    return JobDetails(job_queue.seen_by(viewer, job), stored_as, command)


def job_playing(store: Store, viewer: Viewer, name: str) -> Job | None:
    """The unfinished job of this run or sweep, or of the sweep that this run is a variant of."""
    if store.has_sweep(name):
        seed = SweepFolder(store, name).record.variants[0].manifest.seed
    else:
        seed = RunFolder(store, name).manifest.seed
    for job in jobs.unfinished_on_seed(store, seed):
        stored_as = order_of(job).stored_as if job.kind in KINDS else None
        if stored_as in (None, name, name.rpartition(".")[0]):
            return job_queue.seen_by(viewer, job)
    return None
