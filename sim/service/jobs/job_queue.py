"""The queue, as one viewer may see and change it."""

from sim.errors import AleaError
from sim.service.access import NotFoundError, Viewer
from sim.service.db import jobs
from sim.service.db.jobs import Job
from sim.store import Store


def seen_by(viewer: Viewer, job: Job) -> Job:
    """An error or a result can quote a bot's logs, and a spec can hold the seed."""
    if viewer.is_organiser:
        return job
    return job.model_copy(update={"seed": "", "spec": {}, "result": {}, "message": ""})


def job(store: Store, viewer: Viewer, number: int) -> Job:
    if not (found := jobs.by_number(store, number)):
        raise NotFoundError(f"There is no job {number}.")
    return seen_by(viewer, found)


def whole_job(store: Store, kind: str, number: int) -> Job:
    """A challenge or a diagnosis. The caller takes out what its viewer may not see."""
    found = jobs.by_number(store, number)
    if not found or found.kind != kind:
        raise NotFoundError(f"There is no {kind} {number}. Look for it on the bot's page.")
    return found


def recent(store: Store, viewer: Viewer, most: int = 50) -> list[Job]:
    return [seen_by(viewer, each) for each in jobs.recent(store, most)]


def cancel(store: Store, viewer: Viewer, number: int) -> None:
    """What it has played is kept, for `resume`."""
    viewer.must_organise("cancel a job")
    if not jobs.cancel(store, number):
        raise AleaError(f"Job {number} is {job(store, viewer, number).state}, so there is nothing to cancel.")


def resume(store: Store, viewer: Viewer, number: int) -> None:
    viewer.must_organise("resume a job")
    if not jobs.resume(store, number):
        raise AleaError(f"Job {number} is {job(store, viewer, number).state}, so there is nothing to resume.")
