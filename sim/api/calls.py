"""A call for each job. Each takes its command's flags as keywords, and raises `AleaError` on bad input."""

import contextlib
import os
import warnings
from collections.abc import Iterator

from sim.api.progress import progress_bar
from sim.api.results import BotTuning, Check, Diagnosis, Duel, Run, Sweep
from sim.errors import AleaError
from sim.forks import check_not_stuck_by_fork
from sim.players.confine import confinement_gap
from sim.players.inside.loading import is_bots_process
from sim.reports.check import load_error
from sim.reports.diagnosis import Diagnosed
from sim.store import Store
from sim.store.runs import RunFolder
from sim.studies.bot_tuning.plan import plan_bot_tuning
from sim.studies.bot_tuning.playing import play_bot_tuning
from sim.studies.bot_tuning.request import BotTuningRequest
from sim.studies.check.checking import run_check
from sim.studies.check.request import CheckRequest
from sim.studies.diagnosis.playing import run_diagnosis
from sim.studies.diagnosis.request import DiagnosisRequest
from sim.studies.duel.plan import plan_duel
from sim.studies.duel.playing import play_duel
from sim.studies.duel.request import DuelRequest
from sim.studies.sweep.plan import plan_sweep
from sim.studies.sweep.request import SweepRequest
from sim.studies.sweep.runner import start_sweep
from sim.tournament.requests import RunRequest, WorkersRequest
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, play_run
from sim.tournament.signatures import from_requests

Folder = str | os.PathLike[str]


@from_requests("game", "bots", "games")
def run(request: RunRequest, where: WorkersRequest, results: Folder | None = None) -> Run:
    """Play and store a tournament, as `alea run` does.

    A bot is a name, a path, or a `@bot` function that matches its file. That file is imported again in the
    bot's own process, so a script keeps its call of `run` under `if __name__ == "__main__":`.
    """
    with _playing("run", where) as context:
        return Run(play_run(request, Store.named(results), context))


@from_requests("game", "vary", "bots", "games")
def sweep(request: SweepRequest, where: WorkersRequest, results: Folder | None = None) -> Sweep:
    """Compare rules, decks or table sizes on the same luck, as `alea sweep` does.

    `vary` gives each rule its values, as in `{"target": [100, 150]}`. Bots are named as for `run`.
    """
    with _playing("sweep", where) as context:
        store = Store.named(results)
        return Sweep(start_sweep(plan_sweep(request, store), store, request.name, context))


@from_requests("game", "a", "b")
def duel(request: DuelRequest, where: WorkersRequest, results: Folder | None = None) -> Duel:
    """Play two bots until it is clear which is better, as `alea duel` does. Nothing is stored.

    A `@bot` function is played as it is in memory, so it may come from a notebook's cell.
    """
    with _playing("duel", where) as context:
        return Duel(play_duel(plan_duel(request, Store.named(results)), context))


@from_requests("bot", "against")
def diagnose(request: DiagnosisRequest, where: WorkersRequest, results: Folder | None = None) -> Diagnosis:
    """Find the kinds of decision that cost a bot most, as `alea diagnose` does.

    A `@bot` function is played as it is in memory, and then nothing is stored.
    """
    with _playing("diagnose", where) as context:
        store = Store.named(results)
        return Diagnosis(Diagnosed(run_diagnosis(request, store, context), store))


@from_requests("bot", "against")
def tune_bot(request: BotTuningRequest, where: WorkersRequest, results: Folder | None = None) -> BotTuning:
    """Find the values of a bot's parameters that win most, as `alea tune-bot` does. Nothing is stored.

    A `@bot` function is played as it is in memory. After an interrupt, it returns its best values so far.
    """
    with _playing("tune_bot", where) as context:
        return BotTuning(play_bot_tuning(plan_bot_tuning(request, Store.named(results)), context))


@from_requests("bot")
def check(request: CheckRequest, results: Folder | None = None) -> Check:
    """Try a bot, or a list of bots, at every table size, as `alea check` does.

    A `@bot` function is played as it is in memory. A bot that does not load raises `BotLoadError`.
    """
    _check_process("check")
    if gap := confinement_gap():
        warnings.warn(gap, stacklevel=3)
    with progress_bar("check", "tables") as show:
        checks = run_check(request, Store.named(results), lambda _, done, total: show(done, total))
    if error := load_error(checks):
        raise error
    return Check(checks)


def open_run(name: str, results: Folder | None = None) -> Run:
    """Open a stored run, also one that is still being played."""
    check_not_stuck_by_fork()
    return Run(Results(RunFolder.open(Store.named(results), name)))


def _check_process(call: str) -> None:
    if is_bots_process():
        raise AleaError(
            f'sim.{call} was called again in a bot\'s process. Put it under `if __name__ == "__main__":`.'
        )
    check_not_stuck_by_fork()


@contextlib.contextmanager
def _playing(call: str, where: WorkersRequest) -> Iterator[PlayContext]:
    _check_process(call)
    with progress_bar(call) as show:
        yield PlayContext(where.workers, where.address, on_progress=show, on_note=warnings.warn)
