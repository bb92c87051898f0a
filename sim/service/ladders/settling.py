"""In idle time, plays a fresh tournament of a ladder's whole field, which replaces provisional ratings."""

import functools
import hashlib
from collections.abc import Collection, Sequence
from typing import Any

from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.db.jobs import Job, Priority
from sim.service.jobs.running import RunningJob, is_run_of, name_for_run
from sim.service.ladders.anchors import plan_on_ladder, play_anchors
from sim.service.ladders.fields import Field, field_of, key_of, summits_of
from sim.service.settings import Settings
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.runs import SERVICE_PREFIX, RunFolder
from sim.tournament.plan import MOST_BOTS
from sim.tournament.results import Results

KIND = "settling"
PLACEMENTS_A_BOT = 4  # each bot plays as many games as in so many placements
_KEPT = 2  # earlier tournaments of a ladder, so that a link to a replay lasts a while


def _prefix(field: Field) -> str:
    return f"{KIND} {field.game} {field.players} "


def key_for(field: Field, bots: Collection[BotVersion]) -> str:
    """The same bots always give the same key, so a ladder on which nothing changes plays nothing."""
    keys = sorted(map(key_of, [*bots, *(each.bot for each in summits_of(field.game))]))
    return _prefix(field) + hashlib.sha256("\n".join(keys).encode()).hexdigest()


def bots_of(job: Job) -> list[BotVersion]:
    return [BotVersion.model_validate(each) for each in job.spec["bots"]]


def finished(store: Store, field: Field) -> list[Job]:
    return [job for job in jobs.with_key_prefix(store, _prefix(field)) if job.state == "done"]


def keep_current(settings: Settings, fields: Sequence[Field]) -> None:
    """Queues the tournaments that are due, and discards those of fields that have changed since."""
    store = settings.store
    for field in fields:
        # That of the built-ins alone is always wanted: it rates the summits until the field has settled.
        wanted = {key_for(field, bots): bots for bots in ([], list(field.rated))}
        known = jobs.with_key_prefix(store, _prefix(field))
        sound = [job for job in known if job.state != "done" or _has_its_runs(job, store)]
        kept = [job for job in sound if job.key in wanted]
        kept += [job for job in sound if job.key not in wanted and job.state == "done"][-_KEPT:]
        for job in known:
            if job not in kept:
                _discard(job, store)
        for key, bots in wanted.items():
            if all(job.key != key for job in kept) and not (bots and field.is_changing):
                spec = {
                    "game": field.game,
                    "players": field.players,
                    "bots": [bot.model_dump() for bot in bots],
                }
                priority = Priority.SETTLING if field.is_usual else Priority.OTHER_SETTLING
                with writing(store) as records:
                    jobs.enqueue(records, KIND, f"Settle the ladder: {field.title}", spec, priority, key=key)


def _has_its_runs(job: Job, store: Store) -> bool:
    field, *summits = job.result["runs"]
    has_field = is_run_of(job, store, field) if job.spec["bots"] else store.has_run(field)
    return has_field and all(is_run_of(job, store, name) for name in summits)


def _run_names(job: Job, store: Store) -> list[str]:
    stem = f"{SERVICE_PREFIX}{KIND}-{job.id}"
    wanted = [stem, *(f"{stem}-{each.bot.name}" for each in summits_of(job.spec["game"]))]
    return [name_for_run(job, store, name) for name in wanted]


def _discard(job: Job, store: Store) -> None:
    if job.state in ("running", "cancelling"):
        jobs.cancel(store, job.id)
        return
    with writing(store) as records:
        is_dropped = jobs.drop_if_idle(records, [job.id])
    for name in {*_run_names(job, store), *job.result.get("runs", ())} if is_dropped else ():
        if is_run_of(job, store, name):
            RunFolder(store, name).remove()


def _settle(running: RunningJob) -> dict[str, Any]:
    job, store, placement = running.job, running.settings.store, running.settings.placement_games
    game, players = job.spec["game"], job.spec["players"]
    anchors, summits = play_anchors(running, game, players), summits_of(game)
    bots = bots_of(job)[-(MOST_BOTS - len(anchors.manifest.bots) - 1) :]
    of_field = (
        PLACEMENTS_A_BOT * placement * (len(bots) + len(anchors.manifest.bots)) // players if bots else 0
    )
    of_summit = max(players, placement // 4)
    total = of_field + of_summit * len(summits)
    field, (name, *summit_names) = [*anchors.manifest.bots, *bots], _run_names(job, store)
    if bots:
        plan = functools.partial(plan_on_ladder, anchors, field, running.request(game, of_field, players))
        _note_disqualified(running.play_run(name, plan, 0, total), store)
    for nth, (summit, run) in enumerate(zip(summits, summit_names, strict=True)):
        request = running.request(game, of_summit, players, purpose=summit.bot.name)
        plan = functools.partial(plan_on_ladder, anchors, field, request, summit)
        running.play_run(run, plan, of_field + nth * of_summit, total)
    return {"runs": [name if bots else anchors.name, *summit_names]}


def _note_disqualified(results: Results, store: Store) -> None:
    """As if their placements had, so the field changes and settles again without them."""
    manifest = results.manifest
    placed = field_of(store, manifest.game, manifest.players).placed
    for bot in results.disqualified:
        if job := placed.get(manifest.bots[bot]):
            verdict = {
                "disqualified": True,
                "why": results.why_disqualified(bot),
                "mean_time": manifest.mean_time,
            }
            jobs.finish(store, job, job.result | verdict)


KINDS = {KIND: _settle}
