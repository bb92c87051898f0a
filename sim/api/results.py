"""What the Python calls return. Each prints as its command does, and shows as tables in a notebook."""

import json
import warnings
from numbers import Integral
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import polars as pl

from sim.errors import InvalidOptionError, Option
from sim.forks import check_not_stuck_by_fork
from sim.replay.replayer import Replayer
from sim.reports import blocks, bot_tuning, check, diagnosis, duel, replay, run, run_overview, sweep
from sim.stats.sequential import Conclusion
from sim.studies.bot_tuning import result as bot_tuning_result
from sim.studies.check import result as check_result
from sim.studies.duel import result as duel_result
from sim.studies.sweep.results import SweepResults
from sim.tournament.results import Results

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

T = TypeVar("T")


class _Result(Generic[T]):
    _report: blocks.Report[T]

    def __init__(self, results: T) -> None:
        self._results = results

    def report(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        check_not_stuck_by_fork()
        return dict(json.loads(json.dumps(self._report.as_json(self._results), default=str)))

    def _blocks(self) -> list[blocks.Block]:
        check_not_stuck_by_fork()
        report, results = self._report, self._results
        return [*report.blocks(results), *blocks.warning_lines(report.warnings(results))]

    def __repr__(self) -> str:
        return blocks.as_text(self._blocks())

    def _repr_html_(self) -> str:
        return blocks.as_html(self._blocks())


class Replay(_Result[replay.Told]):
    """One game of a run, move by move. `Run.replay` makes one."""

    _report = replay

    def _repr_html_(self) -> str:
        return f'<div style="font-family:monospace">{super()._repr_html_()}</div>'


class Run(_Result[Results]):
    """A stored run, as it stood when it was opened. `run` and `open_run` make one."""

    _report = run_overview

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

    def plot(self, chart: str = "ranking", bots: list[str] | None = None) -> "Figure":
        """One of the dashboard's charts: ranking, settling, thinking-time, head-to-head, scores or seats.

        It shows the named `bots`, or else the best 20.
        """
        from sim.reports.charts.of_run import named_chart

        check_not_stuck_by_fork()
        return named_chart(self._results, chart, bots)

    def replay(
        self, n: int, *, seat: int | None = None, coach: bool = False, move: int | None = None
    ) -> Replay:
        """Game `n`, counted from 0, as `alea replay` tells it. With `move`, only its round up to there."""
        check_not_stuck_by_fork()
        if not isinstance(n, Integral):
            raise InvalidOptionError(Option("n"), f" cannot be {n!r:.60}. Give a game's number, from 0.")
        if not isinstance(move, Integral | None):
            raise InvalidOptionError(
                Option("move"), f" cannot be {move!r:.60}. Give a move's number, from 1."
            )
        n, move = int(n), None if move is None else int(move)
        with Replayer(self._results.folder) as replayer:
            if gap := replayer.confinement_gap(n):
                warnings.warn(gap, stacklevel=2)
            return Replay(replay.tell(replayer, n, seat, coach, move))

    def __str__(self) -> str:
        return super().__repr__()

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {run.setting(self._results)}, {self._results.games_played:,} games>"


class Sweep(_Result[SweepResults]):
    """A stored sweep. `sweep` makes one."""

    _report = sweep

    @property
    def name(self) -> str:
        return self._results.name

    def runs(self) -> dict[str, Run]:
        """Each variant's run, by its label, such as `target=100`."""
        return {each.label: Run(each.results) for each in self._results.variants if each.results}


class Duel(_Result[duel_result.Duel]):
    """The outcome of `duel`. The Elo figures are A's lead over B, with its 95% interval."""

    _report = duel

    def __init__(self, results: duel_result.Duel) -> None:
        super().__init__(results)
        self.verdict: Conclusion = results.verdict  # A is "better", "worse", "equal" or "undecided"
        self.elo, self.elo_low, self.elo_high = results.elo, results.elo_low, results.elo_high
        self.games = results.games

    def _repr_html_(self) -> str:
        return blocks.as_html([duel.table(self._results), *self._blocks()])


class Diagnosis(_Result[diagnosis.Diagnosed]):
    """The outcome of `diagnose`."""

    _report = diagnosis

    def _repr_html_(self) -> str:
        return f'<div style="font-family:monospace">{super()._repr_html_()}</div>'


class BotTuning(_Result[bot_tuning_result.BotTuning]):
    """The outcome of `tune_bot`. The Elo figures are the gain of `params`, with its 95% interval."""

    _report = bot_tuning

    def __init__(self, results: bot_tuning_result.BotTuning) -> None:
        super().__init__(results)
        self.params = dict(results.values)
        self.elo, self.elo_low, self.elo_high = results.gain[:3]
        self.games = results.setting.games


class Check(_Result[list[check_result.Check]]):
    """The outcome of `check`."""

    _report = check

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self._results)
