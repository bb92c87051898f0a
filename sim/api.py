"""Runs, for Python programs. `sim` loads this on first use."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl
from pydantic import TypeAdapter, ValidationError

from sim.errors import AleaError
from sim.forks import check_not_stuck_by_fork
from sim.players.inside.loading import is_bots_process
from sim.players.naming import BotName
from sim.reports.run import as_json, setting
from sim.store import Store
from sim.store.runs import RunFolder, check_new_run_name
from sim.tournament.plan import DEFAULT_GAMES, plan_run
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, start_run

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


def run(
    game: str,
    bots: BotName | Iterable[BotName] | None = None,
    games: int | float | str = DEFAULT_GAMES,
    *,
    players: int | None = None,
    seed: int | str | None = None,
    rules: Mapping[str, Any] | None = None,
    name: str | None = None,
    fixed_seats: bool = False,
    workers: int | None = None,
    address: str | None = None,
    move_time: float = 1.0,
    mean_time: float | None = None,
    results: Folder | None = None,
) -> Run:
    """Play and store a tournament, as `alea run` does. Bad input raises `AleaError`.

    A bot is a name, a path, or a `@bot` function. A function's file is imported again in the bot's own
    process, so a script keeps its call of `run` under `if __name__ == "__main__":`.
    """
    if is_bots_process():
        raise AleaError(
            'sim.run was called again in a bot\'s process. Put it under `if __name__ == "__main__":`.'
        )
    check_not_stuck_by_fork()
    players, workers = _checked("players", players, int | None), _checked("workers", workers, int | None)
    name, address = _checked("name", name, str | None), _checked("address", address, str | None)
    move_time, mean_time = (
        _checked("move_time", move_time, float),
        _checked("mean_time", mean_time, float | None),
    )
    rules = _checked("rules", rules, dict[str, Any] | None)
    store = Store.named(results)
    if name is not None:
        check_new_run_name(store, name)
    plan = plan_run(
        game,
        bots,
        store,
        games=games,
        players=players,
        seed=seed,
        rules=rules,
        fixed_seats=fixed_seats,
        move_time=move_time,
        mean_time=mean_time,
    )
    context = PlayContext(workers, address, on_note=lambda note: warnings.warn(note, stacklevel=2))
    return Run(start_run(plan, store, name, context))


def _checked(argument: str, value: Any, kind: Any) -> Any:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].replace("Input should be", "it must be")
        raise AleaError(f"sim.run cannot take {argument}={value!r}: {cause}.") from None


def open_run(name: str, results: Folder | None = None) -> Run:
    """Open a stored run, also one that is still being played."""
    check_not_stuck_by_fork()
    return Run(Results(RunFolder.open(Store.named(results), name)))
