"""All that the runner does: the kinds of job, and the chores that keep the queue and the boards current."""

from contextlib import ExitStack

from sim.service.contests import final, organising
from sim.service.jobs.running import JobKind
from sim.service.ladders import boards, placements
from sim.service.launches import launching
from sim.service.settings import Settings

KINDS: dict[str, JobKind] = {**placements.KINDS, **final.KINDS, **launching.KINDS}


def do_chores(settings: Settings) -> None:
    """Each in its turn, even if one before it fails."""
    with ExitStack() as chores:
        chores.callback(boards.update_all, settings.store)
        chores.callback(placements.enqueue_missing, settings)
        organising.close_due(settings.store)
