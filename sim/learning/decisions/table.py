"""The table of a run's decisions, made a piece at a time."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

import polars as pl
from polars.io.plugins import register_io_source

from sim.engine.outcomes import Games
from sim.errors import InvalidOptionError, Option
from sim.learning.decisions.choice import Bots, Choice, GameNumbers
from sim.learning.decisions.columns import Columns
from sim.learning.decisions.replaying import Replaying
from sim.players.confine import confinement_gap
from sim.tournament.plan import has_users_bots, playable
from sim.tournament.play.retracing import Decisions, retrace
from sim.tournament.results import Results

_FIRST_ROWS = 256  # show how large a row is: with a large deck, it may take 60 kB
_FRAME_BYTES = 2**25


class DecisionTable:
    def __init__(self, results: Results, bot: Bots, games: GameNumbers, observations: bool) -> None:
        if not isinstance(observations, bool):
            raise InvalidOptionError(
                Option("observations"), f" cannot be {observations!r:.60}. Give True or False."
            )
        self._folder, self._choice = results.folder, Choice(results, bot, games)
        self._game, options = playable(results.manifest)
        self._rules = options.record(results.manifest.players)
        self._columns = Columns(self._game, self._rules, results.names, observations)

    @property
    def confinement_gap(self) -> str | None:
        """Why a stranger's bot in this run would not be confined, if so."""
        return confinement_gap() if has_users_bots(self._folder.manifest) else None

    def lazy(self) -> pl.LazyFrame:
        return register_io_source(self._scan, schema=self._columns.schema, is_pure=True)

    def frames(self, columns: Sequence[str] | None = None) -> Generator[pl.DataFrame, None, None]:
        """The first has no rows, so that even an empty table has its columns."""
        schema, size = self._columns.schema, _FIRST_ROWS
        wanted = columns or list(schema)
        yield pl.DataFrame(schema={name: schema[name] for name in wanted})
        with Replaying(self._folder) as replaying:
            for games, (rows, places) in self._decisions(replaying):
                while len(rows):
                    frame = self._columns.frame(wanted, games, Decisions(rows[:size], places[:size]))
                    rows, places = rows[size:], places[size:]
                    size = 1 + int(_FRAME_BYTES * len(frame) / (1 + frame.estimated_size()))
                    yield frame

    def _decisions(self, replaying: Replaying) -> Iterator[tuple[Games, Decisions]]:
        seed = self._folder.manifest.seed
        for games, logs in replaying.logs(self._choice.games()):
            wanted = self._choice.is_wanted[games.bots]
            for decisions in retrace(self._game, self._rules, seed, games, logs, wanted):
                yield games, decisions

    def _scan(
        self, columns: list[str] | None, predicate: pl.Expr | None, most_rows: int | None, _: int | None
    ) -> Iterator[pl.DataFrame]:
        """polars leaves it to its source to stop after `most_rows`, and then to filter."""
        with closing(self.frames(columns)) as frames:
            for frame in frames:
                if most_rows is not None:
                    frame = frame.head(most_rows)
                    most_rows -= len(frame)
                yield frame if predicate is None else frame.filter(predicate)
                if most_rows == 0:
                    return
