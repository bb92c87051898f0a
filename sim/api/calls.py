"""Runs, for Python programs. `sim` loads this on first use."""

import os
import warnings
from typing import Any

import polars as pl

from sim.errors import AleaError
from sim.forks import check_not_stuck_by_fork
from sim.players.inside.loading import is_bots_process
from sim.reports.run import as_json, setting
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.requests import RunRequest, WorkersRequest
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, play_run
from sim.tournament.signatures import from_requests

Folder = str | os.PathLike[str]


class Run:
    """A stored run, as it stood when it was opened. `run` and `open_run` make one."""

    def __init__(self, results: Results) -> None:
        self._results = results

    @property
    def name(self) -> str:
        return self._results.name

    def leaderboard(self) -> pl.DataFrame:
        """A row for each bot, best first: `bot`, its rating, win share and mean score with 95% intervals."""
        check_not_stuck_by_fork()
        return self._results.leaderboard.drop("^ahead_.*$")

    def games(self) -> pl.LazyFrame:
        """A row for each game and seat: `game`, `deal`, `seat`, `bot`, `score`, `win`, `rounds`, `fault`
        (whether the seat forfeited) and `fault_kind`."""
        check_not_stuck_by_fork()
        return self._results.games()

    def report(self) -> dict[str, Any]:
        """What `alea report --json` prints."""
        check_not_stuck_by_fork()
        return as_json(self._results)

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {setting(self._results)}, {self._results.games_played:,} games>"


@from_requests("game", "bots", "games")
def run(request: RunRequest, where: WorkersRequest, results: Folder | None = None) -> Run:
    """Play and store a tournament, as `alea run` does. Bad input raises `AleaError`.

    A bot is a name, a path, or a `@bot` function. A function's file is imported again in the bot's own
    process, so a script keeps its call of `run` under `if __name__ == "__main__":`.
    """
    if is_bots_process():
        raise AleaError(
            'sim.run was called again in a bot\'s process. Put it under `if __name__ == "__main__":`.'
        )
    check_not_stuck_by_fork()
    context = PlayContext(
        where.workers, where.address, on_note=lambda note: warnings.warn(note, stacklevel=2)
    )
    return Run(play_run(request, Store.named(results), context))


def open_run(name: str, results: Folder | None = None) -> Run:
    """Open a stored run, also one that is still being played."""
    check_not_stuck_by_fork()
    return Run(Results(RunFolder.open(Store.named(results), name)))
