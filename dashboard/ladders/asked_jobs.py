"""What the pages of challenges and diagnoses share: a job's link, its progress, and the allowance."""

from dashboard import parts
from dashboard.ladders import standing
from sim.for_pages.common import Store, counted
from sim.for_pages.ladders import Allowance
from sim.for_pages.service import Job, NotFoundError, Viewer

_STOPPED = "was stopped by the organiser"
_STATES = {
    "queued": "waits for its turn",
    "running": "is being played",
    "cancelling": _STOPPED,
    "cancelled": _STOPPED,
    "failed": "could not be played; tell the organiser",
}


def linked_number(kind: str, linked: str) -> int:
    if not (linked.isascii() and linked.isdigit() and len(linked) < 20):
        raise NotFoundError(f"There is no {kind} {linked[:40]!r}. Look for it on the bot's page.")
    return int(linked)


def state_in_words(job: Job) -> str:
    """Of one that is not done."""
    return _STATES[job.state]


def show_progress(store: Store, job: Job, way_back: str = "") -> None:
    if job.message:
        parts.warning(job.message)
    if job.is_active:
        standing.show_runner_state(store)
        so_far = f"{counted(job.done, 'game')} so far. " if job.done else ""
        parts.caption(f"{so_far}It goes on if you close this page. {way_back}".rstrip())


def show_terms(store: Store, viewer: Viewer, terms: str, allowance: Allowance) -> None:
    if not viewer.is_organiser:
        left = allowance.left_to(store, viewer.name)
        terms += f" You may start {allowance.a_day} in 24 hours, one at a time, and have {left} left."
    parts.caption(terms)
