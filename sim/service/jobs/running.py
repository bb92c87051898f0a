"""What the runner hands to the code that plays a kind of job."""

from collections.abc import Callable
from typing import NamedTuple

from sim.service.db.jobs import Job
from sim.service.settings import Settings
from sim.store.runs import RunFolder
from sim.tournament.plan import Plan
from sim.tournament.requests import PlayRequest
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, resume_run


class RunningJob(NamedTuple):
    job: Job
    settings: Settings
    context: PlayContext  # its `on_progress` raises where the job has to stop

    def request(self, game: str, games: int, players: int) -> PlayRequest:
        """On the job's seed, and under the service's limit."""
        seed, mean_time = self.job.seed, self.settings.mean_time
        return PlayRequest(game=game, games=games, players=players, seed=seed, mean_time=mean_time)

    def play_run(self, name: str, plan: Callable[[], Plan], before: int = 0, total: int = 0) -> Results:
        """Plan the run once, and go on with it however often the job is begun.

        In a job of several runs, `before` is the games of the earlier ones, and `total` those of all.
        """
        store = self.settings.store
        if not store.has_run(name):
            planned = plan()
            copies = {file: store.registered_copy(file) or data for file, data in planned.copies().items()}
            RunFolder.create(store, name, planned.manifest, copies)
        context = self.context.within(before, total) if total else self.context
        return resume_run(RunFolder(store, name), context)
