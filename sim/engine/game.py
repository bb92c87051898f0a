"""The interface between the engine and a game. `tests/games/contract.py` checks a game against it."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from sim.engine.view import View, ViewReader
from sim.errors import AleaError

if TYPE_CHECKING:
    from sim.engine.options import GameOptions

Record: TypeAlias = Any  # one item of a structured array, as compiled code sees it
MOST_SEATS = 6
HOUSE = "house"

# Every row starts with these: a bit for each legal move (none once the game is over), and who is to move.
ROW_HEAD = [("legal", np.int64), ("seat", np.int8), ("seats", np.int8), ("players", np.int8)]


def layouts(row: list[Any], hidden: list[Any]) -> tuple[np.dtype, np.dtype]:
    """A row's and a state's dtype. A state starts with the mover's row, so observing is one copy."""
    row_dtype = np.dtype([*ROW_HEAD, *row], align=True)
    secrets = np.dtype(hidden, align=True)
    fields = {name: (kind, offset) for name, (kind, offset, *_) in (row_dtype.fields or {}).items()}
    for name, (kind, offset, *_) in (secrets.fields or {}).items():
        fields[name] = (kind, row_dtype.itemsize + offset)
    return row_dtype, np.dtype(fields, align=True)  # type: ignore[call-overload]


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: str
    package: str  # holds the modules `options`, `words` and `features`, which are loaded on demand
    version: int  # goes up whenever a seed would give another game
    players: range
    default_players: int
    house_joins: int | None  # the number of players at which the house takes the last seat
    score_name: str
    endings: tuple[str, ...]  # the meaning of each bit of `ending`
    coach: str  # its strongest built-in bot

    row_dtype: np.dtype
    state_dtype: np.dtype
    rules_dtype: np.dtype
    view: type[View]
    batch_views: Callable[[np.ndarray, np.ndarray], np.ndarray]

    # Compilable. The house's moves are moves too, each the only legal one.
    start: Callable[[Record, Record, int], None]  # state (its row cleared), rules, the deal's key
    apply: Callable[[Record, Record, int], None]  # state, rules, a legal move
    score: Callable[[Record, int], int]  # state, seat
    winners: Callable[[Record, Record], int]  # a bit for each seat
    rounds: Callable[[Record], int]
    ending: Callable[[Record], int]
    imagine: Callable[[Record, Record, int], None]  # state (all cleared but its row), rules, a random key

    @cached_property
    def options(self) -> type[GameOptions]:
        return self.module("options").Options

    def module(self, name: str) -> Any:
        return importlib.import_module(f"{self.package}.{name}")

    def seats(self, players: int) -> int:
        return players + (players == self.house_joins)

    def check_players(self, players: int) -> None:
        if players not in self.players:
            raise AleaError(
                f"{self.title} is for {self.players[0]} to {self.players[-1]} players, not {players}. "
                "Choose a number in that range."
            )

    def views(self, rows: np.ndarray, rules: np.ndarray) -> list[Any]:
        return list(self.each_view(rows, rules))

    def each_view(self, rows: np.ndarray, rules: np.ndarray) -> Iterator[Any]:
        key = rules.tobytes()
        if key not in self._readers:
            if len(self._readers) >= 8:
                self._readers.clear()
            self._readers[key] = ViewReader(self, rules)
        return self._readers[key].views(rows)

    @cached_property
    def _readers(self) -> dict[bytes, ViewReader]:
        return {}
