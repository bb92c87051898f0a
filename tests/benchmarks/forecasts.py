"""How far off the Launch page's estimates are, in a store that has timed a few short runs."""

import tempfile
import time
from pathlib import Path

from sim.players.naming import resolve_one
from sim.service.access import ORGANISER
from sim.service.db import jobs
from sim.service.jobs import job_queue, runner
from sim.service.launches import launching
from sim.service.launches.specs import Launch
from sim.service.settings import Settings
from sim.store import Store
from sim.store.registry import Registry
from sim.workers.opening import open_workers
from tests.support.bot_files import CAREFUL, write_bot
from tests.support.launches import Duel, Sweep, Tournament, Tuning

CHIPS, PLAIN = "chip-trick", ("ann/mine", "ducker", "random")
EARLIER = (
    Tournament(game=CHIPS, games="100k"),
    Tournament(game=CHIPS, games=6000, bots=PLAIN),
    Tournament(game="216", games="20k", bots=("expert", "tactician", "hasty")),
)
JOBS = {
    "tournament, built-ins": Tournament(game=CHIPS, games="500k"),
    "tournament, a plain bot": Tournament(game=CHIPS, games="40k", bots=PLAIN),
    "tournament at another table": Tournament(game="216", games="20k", bots=("expert", "hasty"), players=4),
    "sweep of the target": Sweep(game="216", games="20k", bots=("expert",), vary={"target": (100, 200)}),
    "sweep of the limit": Sweep(game=CHIPS, games="10k", bots=PLAIN, vary={"limit": (18, 24, 27)}),
    "sweep of the table": Sweep(game=CHIPS, games="100k", bots=("planner",), vary={"players": (2, 3, 4)}),
    "duel": Duel(game=CHIPS, bots=PLAIN[:2]),
    "duel of built-ins": Duel(game=CHIPS, bots=("planner", "careful"), precision=2),
    "duel, lopsided": Duel(game=CHIPS, bots=(PLAIN[0], "random"), precision=5),
    "duel in 216": Duel(game="216", bots=("expert", "tactician")),
    "tuning": Tuning(games=5000),
    "search for rules": Launch(kind="search", game="216", games=4000, players=1, solo_wins="50"),
}


def play(settings, workers, spec):
    """Seconds by the clock."""
    launching.launch(settings, ORGANISER, spec.model_copy(update={"seed": "1"}))
    job, started = jobs.take_next(settings.store), time.perf_counter()
    runner.play(job, settings, workers)
    assert job_queue.job(settings.store, ORGANISER, job.id).state == "done"
    return time.perf_counter() - started


def measure():
    with tempfile.TemporaryDirectory() as folder, open_workers(0) as workers:
        settings = Settings(store=Store(Path(folder, "store")), workers=0)
        mine = resolve_one(write_bot(Path(folder), "mine", CAREFUL), CHIPS, settings.store)
        Registry(settings.store).add(mine.bot.model_copy(update={"author": "ann"}), mine.bundle.files)
        for spec in EARLIER:
            play(settings, workers, spec)
        # All beforehand, so that none learns from another.
        forecasts = [launching.preview(settings, ORGANISER, spec).forecast for spec in JOBS.values()]
        for (name, spec), forecast in zip(JOBS.items(), forecasts, strict=True):
            middle, word = forecast.seconds.middle, "up to" if forecast.is_upper_bound else "about"
            yield (
                name,
                f"{play(settings, workers, spec):.1f} s",
                f"{word} {middle:.1f} s" if middle else "not known",
            )
