"""What the games' `make_view` functions share. The rules run uncompiled here, so nothing loads numba."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from sim.engine.game import Game
from sim.errors import InvalidOptionError

Item = TypeVar("Item")


class HandMadeState:
    """A blank state of Python numbers, for the rules to work on."""

    def __init__(self, game: Game, rules: np.ndarray) -> None:
        self._game, self._rules = game, rules
        blank = np.zeros(1, game.state_dtype)
        for name in game.state_dtype.names or ():
            setattr(self, name, blank[name].astype(object)[0])
        self.players, self.seats = int(rules["players"][0]), int(rules["seats"][0])

    def view(self) -> Any:
        row = np.zeros(1, self._game.row_dtype)
        for name in self._game.row_dtype.names or ():
            row[name][0] = getattr(self, name)
        return self._game.views(row, self._rules)[0]


def impossible(cause: str) -> InvalidOptionError:
    return InvalidOptionError(f"make_view: {cause}.")


def options_of(game: Game, rules: Mapping[str, Any] | None) -> Any:
    if not isinstance(rules, Mapping | None):
        raise impossible(f"rules must be a dict of rule options, not {rules!r}")
    return game.options.parse(rules or {})


def number(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or not least <= value <= most:
        raise impossible(f"{name} takes whole numbers from {least} to {most}, not {value!r}")
    return int(value)


def items(name: str, values: Iterable[Item]) -> list[Item]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise impossible(f"{name} needs a list or tuple where it has {values!r}")
    return list(values)


def numbers(name: str, values: Iterable[object], least: int, most: int) -> list[int]:
    return [number(name, value, least, most) for value in items(name, values)]


def for_each_seat(name: str, values: Iterable[Item], seats: int, default: Item) -> list[Item]:
    """The last seats may be left out."""
    given = items(name, values)
    if len(given) > seats:
        raise impossible(f"{name} has {len(given)} entries for {seats} seats. Remove some, or set players")
    return given + [default] * (seats - len(given))
