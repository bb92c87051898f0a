"""The interface between the engine and a game. `alea check-game` checks a game against it."""

from __future__ import annotations

import hashlib
import importlib.util
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from sim.engine.defaults import rules as default_rules
from sim.engine.view import View, ViewReader
from sim.errors import AleaError, InvalidOptionError
from sim.game_errors import told_by_line
from sim.game_folders import sources

if TYPE_CHECKING:
    from sim.engine.options import GameOptions

Record: TypeAlias = Any  # one item of a structured array, as compiled code sees it
MOST_SEATS = 6
HOUSE = "house"
_WITH_DEFAULTS = ("words", "tallies", "situations", "events")
_NOT_IN_KERNELS = ("bots", "lab.py", "situations.py")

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


def wipe(state: Record) -> None:
    """Zeros, where the last game left its hidden columns. Only compiled code uses a state twice."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """docs/adding-a-game.md says what a game lacks without each field that has a default."""

    name: str  # its folder's, with dashes for underscores
    title: str
    package: str  # holds the module `options`, and perhaps others, such as `words`
    version: int  # goes up whenever a seed would give another game
    players: range
    default_players: int
    score_name: str
    lower_wins: bool = False  # whether a lower score is the better one
    house_joins: int | None = None  # the number of players at which the house takes the last seat
    endings: tuple[str, ...] = ()  # the meaning of each bit of `ending`
    coach: str = "random"  # its strongest built-in bot
    second_opinion: str | None = None  # a good built-in that plays another way, to try findings again
    fixed_rules: tuple[str, ...] = ()  # options that a search for rules leaves alone, unless told otherwise
    # The built-ins that play by default, weakest first. None: those in reference.py and heuristics.py.
    quick_bots: tuple[str, ...] | None = None
    search_levels: tuple[str, ...] = ()  # built-ins that are one search with more and more effort

    row_dtype: np.dtype  # has a column `round`, which counts from 1
    state_dtype: np.dtype
    rules_dtype: np.dtype
    options_class: type[GameOptions] | None = None  # of a simple game, which has no module `options`
    secrets: Mapping[str, str]  # for each column that only the mover knows, the hidden one with every seat's
    view: type[View]
    batch_views: Callable[[np.ndarray, np.ndarray], np.ndarray] = default_rules.batch_views

    # Compilable. The house's moves are moves too, each the only legal one.
    start: Callable[[Record, Record, int], None]  # state (its row cleared), rules, the deal's key
    apply: Callable[[Record, Record, int], None]  # state, rules, a legal move
    score: Callable[[Record, int], int]  # state, seat
    winners: Callable[[Record, Record], int]  # a bit for each seat
    rounds: Callable[[Record], int] = default_rules.rounds
    ending: Callable[[Record], int] = default_rules.ending
    # state (all cleared but its row), rules, a random key
    imagine: Callable[[Record, Record, int], None] = default_rules.imagine

    def __post_init__(self) -> None:
        """Compiled code checks no index, so what would pass the engine's arrays is refused here."""
        row, state = self.row_dtype.names or (), self.state_dtype.names or ()
        tables_fit = all(1 <= self.seats(players) <= MOST_SEATS for players in self.players)
        secrets_fit = all(own in row and of_all in state for own, of_all in self.secrets.items())
        for holds, need in (
            (self.default_players in self.players, "default_players must be among players"),
            (tables_fit, f"a table must have 1 to {MOST_SEATS} seats"),
            ("round" in row, "its row needs a column `round`"),
            ("legal" in self.view._fields, "its view needs a field `legal`"),
            (secrets_fit, "secrets must pair columns of the row with hidden ones"),
        ):
            if not holds:
                raise AleaError(f"The game {self.name} cannot be played: {need}. See docs/adding-a-game.md.")

    @property
    def has_batch_views(self) -> bool:
        return self.batch_views is not default_rules.batch_views

    @property
    def strong_bots(self) -> tuple[str, ...]:
        return (self.coach, self.second_opinion) if self.second_opinion else (self.coach,)

    @property
    def is_simple(self) -> bool:
        return self.options_class is not None

    @property
    def can_imagine(self) -> bool:
        return self.imagine is not default_rules.imagine

    @cached_property
    def folder(self) -> Path:
        return Path(importlib.import_module(self.package).__path__[0])

    @cached_property
    def stamp(self) -> str:
        """For the names of kept code: it changes with this game's sources, and with no other game's."""
        digest = hashlib.sha256(self.name.encode())
        for path in sources(self.folder):
            if path.relative_to(self.folder).parts[0] not in _NOT_IN_KERNELS:
                digest.update(path.read_bytes())
        return digest.hexdigest()[:12]

    @cached_property
    def options(self) -> type[GameOptions]:
        return self.options_class or self.module("options").Options

    def has_module(self, name: str) -> bool:
        return importlib.util.find_spec(f"{self.package}.{name}") is not None

    def module(self, name: str) -> Any:
        """Loaded on demand. The engine fills in what some modules, such as `words`, leave out."""
        with told_by_line():
            own = importlib.import_module(f"{self.package}.{name}") if self.has_module(name) else None
        if name in _WITH_DEFAULTS:
            defaults = importlib.import_module(f"sim.engine.defaults.{name}")
            return SimpleNamespace(**vars(defaults) | (vars(own) if own else {}))
        if own is None:
            raise AleaError(f"This needs {name}.py in the folder of {self.title}: see docs/adding-a-game.md.")
        return own

    def words(self, options: GameOptions | None) -> Any:
        """The module `words`, with what only the options know, such as the names of cards."""
        words = self.module("words")
        return SimpleNamespace(**vars(words) | words.knowing(options)) if options else words

    def rules_record(self, players: int, **options: Any) -> np.ndarray:
        """One item of `rules_dtype`, from a value for each of its columns besides `players` and `seats`."""
        self.check_players(players)
        values = {"players": players, "seats": self.seats(players), **options}
        return np.array([tuple(values[name] for name in self.rules_dtype.names or ())], self.rules_dtype)

    def seats(self, players: int) -> int:
        return players + (players == self.house_joins)

    def check_players(self, players: int) -> None:
        if players not in self.players:
            raise InvalidOptionError(
                f"{self.title} is for {self.players[0]} to {self.players[-1]} players, not {players}. "
                "Choose a number in that range."
            )

    def views(self, rows: np.ndarray, rules: np.ndarray) -> list[Any]:
        return list(self.view_reader(rules).views(rows))

    def view_reader(self, rules: np.ndarray) -> ViewReader:
        return _view_reader(self, rules.tobytes())


@lru_cache(maxsize=16)
def _view_reader(game: Game, rules: bytes) -> ViewReader:
    return ViewReader(game, np.frombuffer(rules, game.rules_dtype))
