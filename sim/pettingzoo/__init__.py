"""The games as PettingZoo environments, and the way back to a batch bot. See docs/learning.md."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.errors import AleaError
from sim.games import get_game
from sim.learning.extras import require

if TYPE_CHECKING:
    from pettingzoo import AECEnv

__all__ = ["env", "observations"]


def env(
    game: str,
    *,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> AECEnv:
    """An environment in which agents take turns. It makes forced moves and the house's by itself."""
    require("pettingzoo", extra="pettingzoo")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from sim.pettingzoo.table import Table

    return OrderEnforcingWrapper(Table(get_game(game), players, rules, render_mode))


def observations(game: str, views: np.ndarray) -> np.ndarray:
    """For each of a batch bot's views, the environment's `observation`. This needs only NumPy."""
    features = get_game(game).module("features").features
    if not (isinstance(views, np.ndarray) and views.dtype.names and views.ndim == 1):
        raise AleaError(f"observations needs the views of a batch bot, not {type(views).__name__}.")
    try:
        found: np.ndarray = features(views)
    except ValueError:  # NumPy's word for a missing column
        raise AleaError(f"These are not views of {game}. Name the game that the bot plays.") from None
    return found
