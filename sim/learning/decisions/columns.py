"""The columns of the table of decisions."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl

from sim.engine.game import MOST_SEATS, Game
from sim.engine.outcomes import Games, win_shares
from sim.learning.decisions.fields import FieldColumn
from sim.learning.decisions.shapes import field_shapes
from sim.learning.observations import Observer
from sim.tournament.play.retracing import Decisions

_BEFORE = {"game": pl.Int64, "seat": pl.Int64, "bot": pl.String, "decision": pl.Int64}
_AFTER = {"move": pl.Int64, "win": pl.Float64, "score": pl.Int64}
_OBSERVATION = "observation"


class Columns:
    def __init__(self, game: Game, rules: np.ndarray, names: Sequence[str], observations: bool) -> None:
        self._names, self._fields = pl.Series(names), _fields_by_column(game)
        self._field_column = functools.cache(functools.partial(FieldColumn, game, rules))
        self._observer = Observer(game, rules) if observations else None
        of_view = {column: field_shapes(game)[field].dtype for column, field in self._fields.items()}
        self.schema: dict[str, Any] = _BEFORE | of_view | _AFTER
        if self._observer:
            self.schema[_OBSERVATION] = pl.Array(pl.Float32, self._observer.length)

    def frame(self, wanted: Sequence[str], games: Games, decisions: Decisions) -> pl.DataFrame:
        """Only the `wanted` columns are computed."""
        return pl.DataFrame({name: self._column(name, games, decisions) for name in wanted})

    def _column(self, name: str, games: Games, decisions: Decisions) -> pl.Series:
        if name in self._fields:
            return self._field_column(self._fields[name]).of(decisions.rows)
        if name == _OBSERVATION and self._observer:
            return pl.Series(self._observer.of(decisions.rows)[0])
        places, outcomes = decisions.places, games.outcomes
        game, seat = places["game"], places["seat"]
        ways: dict[str, Callable[[], Any]] = {
            "game": lambda: games.numbers[game],
            "seat": lambda: seat,
            "bot": lambda: self._names.gather(games.bots[game, seat]),
            "decision": lambda: places["decision"],
            "move": lambda: _moves(outcomes, places),
            "win": lambda: win_shares(outcomes["winners"][game], seat),
            "score": lambda: outcomes["score"][game, seat],
        }
        return pl.Series(ways[name]()).cast(self.schema[name])


def _moves(outcomes: np.ndarray, places: np.ndarray) -> pl.Series:
    """Null for a fault: the random move that the engine then made is not the bot's."""
    own = places["game"], places["seat"]
    is_fault = (outcomes["fault"][own] > 0) & (outcomes["fault_at"][own] == places["decision"])
    return pl.Series(places["move"].copy()).scatter(np.flatnonzero(is_fault), None)


def _fields_by_column(game: Game) -> dict[str, str]:
    """A field gets `view_` before a name that the table needs, unless it says the same as that column."""
    taken = {*_BEFORE, *_AFTER, _OBSERVATION}
    fields = [name for name in game.view._fields if not (name == "seat" and _is_plain_seat(game))]
    return {f"view_{name}" if name in taken else name: name for name in fields}


def _is_plain_seat(game: Game) -> bool:
    field = game.view._fields["seat"]
    return field.parameters == ("seat",) and all(field.read(seat) == seat for seat in range(MOST_SEATS))
