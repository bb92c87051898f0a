"""A simple game's rule options, which are whole numbers."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from pydantic import Field, create_model

from sim.engine.game import Game
from sim.engine.options import GameOptions
from sim.errors import AleaError

_LARGEST = 2**31 - 1


def option(default: int, least: int, most: int, explanation: str = "") -> Any:
    """A whole number that `--rule` and `--vary` can set."""
    if not -_LARGEST <= least <= default <= most <= _LARGEST:
        raise AleaError(
            f"option({default}, {least}, {most}) needs a default from its least to its most value. "
            "Give them in this order: the default, the least, the most."
        )
    return Field(default=default, ge=least, le=most, description=explanation or None)


def rules_dtype(options: Mapping[str, Any]) -> np.dtype:
    return np.dtype([(name, np.int32) for name in ("players", "seats", *options)])


def options_class(options: Mapping[str, Any], longest: int, game: Callable[[], Game]) -> type[GameOptions]:
    class Base(GameOptions):
        def record(self, players: int) -> np.ndarray:
            return game().rules_record(players, **dict(self))

        def most_moves(self, players: int) -> int:
            return longest

    fields: dict[str, Any] = {name: (int, field) for name, field in options.items()}
    return create_model("Options", __base__=Base, **fields)
