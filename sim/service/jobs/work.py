"""All that the runner does: the kinds of job, and the chores that keep the queue and the boards current."""

from collections.abc import Callable
from contextlib import ExitStack

from sim.service.challenges import playing as challenges
from sim.service.contests import final, organising
from sim.service.diagnoses import playing as diagnoses
from sim.service.ladders import boards, placements, settling
from sim.service.ladders.fields import Field, all_fields
from sim.service.launches import launching
from sim.service.settings import Settings

LADDER_KINDS = placements.KINDS | settling.KINDS
# Each plays a job and gives its result. It may be stopped at any progress, and then goes on where it was.
KINDS = LADDER_KINDS | final.KINDS | challenges.KINDS | diagnoses.KINDS
KINDS |= dict.fromkeys(launching.KINDS, launching.play)


def do_chores(settings: Settings) -> None:
    """Each in its turn, even if one before it fails."""
    with ExitStack() as chores:
        for chore in (boards.update_all, settling.keep_current, placements.enqueue_missing):
            chores.callback(_for_the_ladders, chore, settings)
        organising.close_due(settings.store)


def _for_the_ladders(chore: Callable[[Settings, list[Field]], None], settings: Settings) -> None:
    chore(settings, list(all_fields(settings.store)))
