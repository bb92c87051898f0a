"""The demo's runs, played on one set of workers."""

import math
import tempfile
from concurrent.futures import wait
from pathlib import Path
from typing import NamedTuple

from sim.cli.output import progress_bar, say, warn
from sim.cli.show import show_result, show_warnings
from sim.reports import run_overview
from sim.store import Store
from sim.store.files import writing_to
from sim.store.runs import free_run_name
from sim.tournament.plan import plan_run
from sim.tournament.requests import RunRequest, parse_games
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, precompile, start_run
from sim.workers.opening import open_workers


class DemoRun(NamedTuple):
    name: str
    game: str
    bots: tuple[str, ...] | None = None  # None is the game's default field
    share: float = 1  # of --games
    is_shown: bool = True  # in the terminal


RUNS = (
    DemoRun("demo-chip-trick", "chip-trick"),
    DemoRun("demo-216", "216"),
    DemoRun("demo-216-strong", "216", ("expert", "tactician", "hasty"), 0.02),
    DemoRun("demo-chip-trick-strong", "chip-trick", ("champion", "search", "ducker"), 0.0006),
    # The page Balance of each run above shows these, which have the same rules.
    DemoRun("demo-chip-trick-champion", "chip-trick", ("champion",), 0.02, is_shown=False),
    DemoRun("demo-216-expert", "216", ("expert",), 0.02, is_shown=False),
    DemoRun("demo-216-tactician", "216", ("tactician",), 0.02, is_shown=False),
)


def play_demo(store: Store, games: str, worker_count: int | None, *, quiet: bool) -> list[Results]:
    """Each report is shown as soon as its run ends; with `quiet`, only its warnings are."""
    count = parse_games(games)
    # Planned last to first, since the dashboard opens on the newest run.
    requests = [RunRequest(game=run.game, bots=run.bots, games=math.ceil(count * run.share)) for run in RUNS]
    plans = [plan_run(request, store) for request in requests[::-1]][::-1]
    _check_writable(store.runs)
    warn("Starting. The first launch also compiles the games, which takes up to a minute.", "dim")
    played = []
    with open_workers(worker_count) as workers:
        # This process compiles the first run's code, and meanwhile the workers compile that of the others.
        compiling = [[], *([workers.submit(precompile, plan.manifest)] for plan in plans[1:])]
        for run, plan, compilation in zip(RUNS, plans, compiling, strict=True):
            name = free_run_name(store, run.name)
            with progress_bar(name) as progress:
                wait(compilation)  # if it failed, the run compiles for itself
                context = PlayContext(workers, on_progress=progress, on_note=warn)
                played.append(start_run(plan, store, name, context))
            if quiet or not run.is_shown:
                show_warnings(run_overview.warnings(played[-1]))
            else:
                show_result(run_overview, played[-1])
                say()
    return played


def _check_writable(folder: Path) -> None:
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
