"""What Gymnasium's environments and PettingZoo's share: their arguments, and their spaces."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from sim.engine.game import Game
from sim.engine.options import GameOptions
from sim.errors import InvalidOptionError
from sim.learning.observations import Observer


def checked_table(
    game: Game, players: int | None, rules: Mapping[str, Any] | None
) -> tuple[int, GameOptions]:
    players = game.default_players if players is None else players
    if not is_integer(players):
        raise InvalidOptionError(f"players must be a whole number, not {players!r}.")
    if not isinstance(rules, Mapping | None):
        raise InvalidOptionError(f"rules must be a dict of rule options, not {rules!r}.")
    return int(players), game.options.parse(rules or {})


def observation_space(observer: Observer) -> spaces.Space[Any]:
    return spaces.Dict(
        observation=spaces.Box(0, 1, (observer.length,), np.float32),
        action_mask=spaces.Box(0, 1, (observer.actions,), np.int8),
    )


def is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)
