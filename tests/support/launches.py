"""Launches of each kind, and a way to play one job."""

from functools import partial

import pytest

from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.jobs import runner
from sim.service.launches.specs import Launch
from sim.workers.opening import open_workers

Tournament, Duel, Sweep = (partial(Launch, kind=kind) for kind in ("tournament", "duel", "sweep"))
Tuning = partial(Launch, kind="tuning", game="216")


def play_next(settings):
    """Without the chores, so no ladder adds a job. It gives the job as it is afterwards."""
    job = jobs.take_next(settings.store)
    with open_workers(0) as workers:
        runner.play(job, settings, workers)
    return jobs.by_number(settings.store, job.id)


def play_diagnosis(settings):
    """The next job, on games that depend neither on luck nor on how busy the machine is."""
    with writing(settings.store) as records:
        records.execute("UPDATE jobs SET seed = 'fixed ' || id WHERE state = 'queued'")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.service.diagnoses.playing.SECONDS", 1e9)
        return play_next(settings)
