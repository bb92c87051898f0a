"""How a diagnosis stands, and what it found. Only the bot's author and the organiser are told."""

from typing import NamedTuple

from pydantic import ValidationError

from sim.service.access import Viewer
from sim.service.db import diagnoses, jobs
from sim.service.db.database import reading
from sim.service.db.jobs import Job
from sim.service.diagnoses.asking import key_of_entry
from sim.service.diagnoses.spec import Outcome, Spec
from sim.service.jobs import job_queue
from sim.service.jobs.running import is_run_of
from sim.service.visibility import diagnosis_seen_by
from sim.store import Store
from sim.store.manifest import BotVersion


class DiagnosisJob(NamedTuple):
    """As one viewer may see it."""

    job: Job
    spec: Spec
    outcome: Outcome | None = None  # once it is done


def by_number(store: Store, viewer: Viewer, number: int) -> DiagnosisJob:
    return _seen_by(store, viewer, job_queue.whole_job(store, diagnoses.KIND, number))


def latest_of(store: Store, viewer: Viewer, bot: BotVersion, players: int) -> list[DiagnosisJob]:
    """Of any of the bot's versions: the newest, and if that is not done, the newest that is."""
    if not viewer.owns(bot.author):
        return []
    with reading(store) as records:
        numbers = diagnoses.latest_of(records, bot.game, players, bot.author, bot.name)
    return [by_number(store, viewer, number) for number in numbers]


def of_entry(store: Store, viewer: Viewer, contest: str, author: str) -> DiagnosisJob | None:
    found = jobs.by_keys(store, [key_of_entry(contest, author)]) if viewer.owns(author) else {}
    return next((_seen_by(store, viewer, job) for job in found.values()), None)


def of_contest(store: Store, viewer: Viewer, contest: str) -> list[DiagnosisJob]:
    viewer.must_organise("list a contest's diagnoses")
    return [_seen_by(store, viewer, job) for job in jobs.with_key_prefix(store, key_of_entry(contest, ""))]


def _seen_by(store: Store, viewer: Viewer, job: Job) -> DiagnosisJob:
    seen = DiagnosisJob(job_queue.seen_by(viewer, job), Spec.model_validate(job.spec))
    viewer.must_own(seen.spec.bot.author, "see a bot's diagnosis")
    if job.state != "done":
        return seen
    try:
        outcome = Outcome.model_validate(job.result)
    except ValidationError:  # it must not take the rest of the page with it
        outcome = Outcome(why_none="This Alea cannot read its result. Ask for a new one on the bot's page.")
    if found := outcome.diagnosis:
        found.run = found.run if found.run and is_run_of(job, store, found.run) else ""
        outcome.diagnosis = diagnosis_seen_by(viewer, store, found)
    return seen._replace(outcome=outcome)
