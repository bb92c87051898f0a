"""The games as Gymnasium environments, one at a time or thousands at once. See docs/learning.md."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.learning.extras import require

if TYPE_CHECKING:
    from sim.gym.environments import Env, VectorEnv
    from sim.players.naming import BotName

__all__ = ["env", "vector_env"]


def env(
    game: str,
    opponents: Sequence[BotName] | BotName | None = None,
    *,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    strict: bool = False,
    results: str | os.PathLike[str] | None = None,
) -> Env:
    """An environment for one learner, whose seat rotates from game to game.

    `opponents` are named as for `sim.duel`, and take turns in the other seats. By default they are the two
    best quick built-in bots. With `[]`, the learner plays every seat. An illegal action forfeits the game, or
    with `strict` raises an error. `results` is the store that holds any registered opponents.
    """
    require("gymnasium", extra="gym")
    from sim.gym.environments import Env, episodes_for

    return Env(episodes_for(game, opponents, players, rules, 1, strict, results))


def vector_env(
    game: str,
    opponents: Sequence[BotName] | BotName | None = None,
    *,
    num_envs: int,
    players: int | None = None,
    rules: Mapping[str, Any] | None = None,
    strict: bool = False,
    results: str | os.PathLike[str] | None = None,
) -> VectorEnv:
    """`num_envs` environments like `env`, stepped together. Each resets at the step after its game ends."""
    require("gymnasium", extra="gym")
    from sim.gym.environments import VectorEnv, episodes_for

    return VectorEnv(episodes_for(game, opponents, players, rules, num_envs, strict, results), num_envs)
