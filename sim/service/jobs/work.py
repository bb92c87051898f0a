"""All that the runner does: the kinds of job, and the chores that keep the queue and the boards current."""

from contextlib import ExitStack

from sim.service.challenges import playing as challenges
from sim.service.contests import final, organising
from sim.service.ladders import boards, placements
from sim.service.launches import launching
from sim.service.settings import Settings

# Each plays a job and gives its result. It may be stopped at any progress, and then goes on where it was.
KINDS = {
    **placements.KINDS,
    **final.KINDS,
    **dict.fromkeys(launching.KINDS, launching.play),
    **challenges.KINDS,
}


def do_chores(settings: Settings) -> None:
    """Each in its turn, even if one before it fails."""
    with ExitStack() as chores:
        chores.callback(boards.update_all, settings.store)
        chores.callback(placements.enqueue_missing, settings)
        organising.close_due(settings.store)
