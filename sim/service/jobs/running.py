"""What the runner hands to the code that plays a kind of job."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from sim.errors import AleaError
from sim.players.loaded import LoadedBot, builtin_bot, registered_bot
from sim.service.db.jobs import Job
from sim.service.settings import Settings
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registration
from sim.store.runs import RunFolder, free_run_name, manifest_changed_at
from sim.tournament.plan import Plan
from sim.tournament.requests import PlayRequest
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, resume_run


def is_run_of(job: Job, store: Store, name: str) -> bool:
    """After the records are restored from a backup, jobs' numbers repeat, but their random seeds do not."""
    return f"{_seed_of(store, name, manifest_changed_at(store, name))}/".startswith(f"{job.seed}/")


@functools.lru_cache(maxsize=8192)
def _seed_of(store: Store, name: str, changed_at: int | None) -> str:
    try:
        return RunFolder(store, name).manifest.seed
    except AleaError:
        return ""


def name_for_run(job: Job, store: Store, wanted: str) -> str:
    """A name that is free, or that this job's own run has."""
    return free_run_name(store, wanted, functools.partial(is_run_of, job, store))


class RunningJob(NamedTuple):
    job: Job
    settings: Settings
    context: PlayContext  # its `on_progress` raises where the job has to stop

    def request(self, game: str, games: int, players: int, purpose: str = "") -> PlayRequest:
        """On the job's seed, and under the service's limit. Each `purpose` gets deals of its own."""
        seed, mean_time = "/".join(filter(None, (self.job.seed, purpose))), self.settings.mean_time
        return PlayRequest(game=game, games=games, players=players, seed=seed, mean_time=mean_time)

    def loaded(self, bot: BotVersion) -> LoadedBot:
        """A built-in bot is the one that this Alea has."""
        if bot.builtin:
            return builtin_bot(bot.game, bot.name)
        return registered_bot(Registration(bot=bot), self.settings.store)

    def name_for_run(self, wanted: str) -> str:
        return name_for_run(self.job, self.settings.store, wanted)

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
