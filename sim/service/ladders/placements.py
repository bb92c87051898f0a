"""Plays each new version against the standing field, for a quick, provisional rating."""

import math
import random
from collections.abc import Sequence, Sized
from typing import Any

from sim.players.loaded import registered_bot
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.db.jobs import Job, Priority
from sim.service.jobs.running import RunningJob, is_run_of
from sim.service.ladders import costs
from sim.service.ladders.anchors import plan_on_ladder, play_anchors
from sim.service.ladders.fields import PLACEMENT, Field, field_of, job_key
from sim.service.settings import Settings
from sim.stats.summary import LOADING_NS, LOADS
from sim.store.manifest import BotVersion
from sim.store.registry import Registration
from sim.store.runs import SERVICE_PREFIX, RunFolder
from sim.tournament.plan import Plan

_MOST_RIVALS = 12  # users' bots. Starting their processes takes longer than the games


def run_of(job: Job) -> str:
    return str(job.result.get("run", f"{SERVICE_PREFIX}placement-{job.id}"))


def enqueue_missing(settings: Settings, fields: Sequence[Field]) -> None:
    """From the registry, so it also finds what `alea submit` added there, and what a crash left half done."""
    missing = [
        (field, bot, _priority(bot, field, settings))
        for field in fields
        for bot, job in field.placements.items()
        if not job or _is_void(job, settings)
    ]
    # A version that was replaced before its turn is placed only if it comes back.
    wanted = {job.id for field in fields for job in field.placements.values() if job}
    outdated = [job.id for job in jobs.never_started(settings.store, PLACEMENT) if job.id not in wanted]
    if not (missing or outdated):
        return
    with writing(settings.store) as records:
        jobs.drop_if_idle(records, outdated)
        for field, bot, priority in missing:
            key, title = job_key(bot, field.players), f"Place {bot.label}@{bot.short_version}"
            jobs.release_key(records, key)
            spec = {"bot": bot.model_dump(), "players": field.players}
            jobs.enqueue(
                records, PLACEMENT, f"{title}: {field.title}", spec, priority, key=key, author=bot.author
            )


def _priority(bot: BotVersion, field: Field, settings: Settings) -> Priority:
    if not field.is_usual:
        return Priority.OTHER_PLACEMENT
    return Priority.LAUNCHED if costs.is_costly(bot, field.players, settings) else Priority.PLACEMENT


def _is_void(job: Job, settings: Settings) -> bool:
    """Its run is gone or is another's, or it disqualified the bot under a stricter limit than today's."""
    if job.state != "done":
        return False
    was_stricter = job.result["disqualified"] and job.result["mean_time"] < settings.mean_time
    return was_stricter or not is_run_of(job, settings.store, run_of(job))


def _place(running: RunningJob) -> dict[str, Any]:
    bot, players = BotVersion.model_validate(running.job.spec["bot"]), running.job.spec["players"]
    anchors = play_anchors(running, bot.game, players)
    name = running.name_for_run(run_of(running.job))
    rated = field_of(anchors.store, bot.game, players).rated
    others = {other: job for other, job in rated.items() if other.label != bot.label}
    results = running.play_run(name, lambda: _plan(running, bot, anchors, others))
    (own,) = results.manifest.schedule.seating
    row = results.leaderboard.filter(bot=results.names[own]).row(0, named=True)
    loading, loads = (results.summary.amounts(what).get(own, 0) for what in (LOADING_NS, LOADS))
    return {
        "run": results.name,
        "why": results.why_disqualified(own) if row["disqualified"] else "",
        "mean_time": results.manifest.mean_time,
        "share": _share_drawn(others),
        "seconds_to_import": loading / 1e9 / max(1, loads),
        **{name: row[name] for name in ("disqualified", "faults", "games", "seconds_a_decision")},
    }


def _plan(running: RunningJob, bot: BotVersion, anchors: RunFolder, others: dict[BotVersion, Job]) -> Plan:
    games, pinned, lots = running.settings.placement_games, anchors.manifest, random.Random(running.job.seed)
    drawn = dict(lots.sample(list(others.items()), min(len(others), _MOST_RIVALS)))
    quick = lots.sample(pinned.bots, math.ceil(len(pinned.bots) * _share_drawn(others)))
    rivals = [*quick, *costs.affordable(drawn, len(quick), pinned.players, games)]
    newcomer = registered_bot(Registration(bot=bot), anchors.store)
    return plan_on_ladder(anchors, rivals, running.request(bot.game, games, pinned.players), newcomer)


def _share_drawn(others: Sized) -> float:
    return _MOST_RIVALS / max(_MOST_RIVALS, len(others))


KINDS = {PLACEMENT: _place}
