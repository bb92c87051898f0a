"""Gymnasium's two interfaces to a learner's games."""

import os
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space

from sim.engine.policy import BATCH
from sim.errors import AleaError, InvalidOptionError
from sim.games import get_game
from sim.learning.episodes import Episodes, Step
from sim.learning.opponents import Opponents
from sim.learning.spaces import checked_table, is_integer, observation_space
from sim.store import Store
from sim.tournament.requests import Bots, Request
from sim.tournament.trials.plan import load_rivals

Observation = dict[str, np.ndarray]
Info = dict[str, Any]
_AT_THE_END = ("score", "wins")


def episodes_for(
    name: str,
    opponents: Any,
    players: int | None,
    rules: Mapping[str, Any] | None,
    tables: int,
    strict: bool,
    results: str | os.PathLike[str] | None,
) -> Episodes:
    game = get_game(str(name))
    players, options = checked_table(game, players, rules)
    if not is_integer(tables) or not 1 <= tables <= BATCH:
        raise InvalidOptionError(f"num_envs cannot be {tables!r}. Give a whole number from 1 to {BATCH:,}.")
    record, is_alone = options.record(players), isinstance(opponents, list | tuple) and not opponents
    loaded_bots = (
        []
        if is_alone
        else load_rivals(game, _Named(opponents=opponents).opponents, Store.named(results), "opponents")
    )
    return Episodes(game, options, players, Opponents(game, record, loaded_bots), int(tables), strict)


class _Named(Request):
    opponents: Bots | None


class Env(gymnasium.Env[Observation, Any]):
    def __init__(self, episodes: Episodes) -> None:
        self._episodes, self._is_over = episodes, False
        self.observation_space = observation_space(episodes.observer)
        self.action_space = gymnasium.spaces.Discrete(episodes.observer.actions)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Start the next game, or with `seed` the first deal of a run that has that seed."""
        super().reset(seed=seed)
        observation, *_, info = self._only(self._episodes.reset(seed))
        return observation, info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        if self._is_over:
            raise AleaError("The game is over. Call reset() to start the next.")
        return self._only(self._episodes.step(_checked(action, shape=())))

    def _only(self, step: Step) -> tuple[Observation, float, bool, bool, Info]:
        self._is_over = bool(step.is_over[0])
        info = {
            key: each[0].tolist()
            for key, each in step.info.items()
            if self._is_over or key not in _AT_THE_END
        }
        observation = {"observation": step.observation[0], "action_mask": step.action_mask[0]}
        return observation, float(step.reward[0]), self._is_over, False, info

    def action_masks(self) -> np.ndarray:
        """For each action, whether it is legal now. sb3-contrib asks for this."""
        return self._episodes.masks()[0]

    def view(self) -> Any:
        """The learner's position, as a plain bot would get it."""
        return self._episodes.view(0)

    def close(self) -> None:
        self._episodes.close()


class VectorEnv(gymnasium.vector.VectorEnv[Observation, Any, np.ndarray]):
    def __init__(self, episodes: Episodes, num_envs: int) -> None:
        self._episodes, self.num_envs = episodes, int(num_envs)
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = observation_space(episodes.observer)
        self.single_action_space = gymnasium.spaces.Discrete(episodes.observer.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Start the next games, or with `seed` the first deals of a run that has that seed."""
        if not (seed is None or is_integer(seed)):
            raise InvalidOptionError(
                f"seed cannot be {seed!r:.40}. Give one whole number for all environments."
            )
        if options and "reset_mask" in options:
            raise InvalidOptionError("Environments reset by themselves, or all together. Remove reset_mask.")
        super().reset(seed=None if seed is None else int(seed))
        observation, *_, info = self._batched(self._episodes.reset(seed))
        return observation, info

    def step(self, actions: Any) -> tuple[Observation, np.ndarray, np.ndarray, np.ndarray, Info]:
        return self._batched(self._episodes.step(_checked(actions, shape=(self.num_envs,))))

    def _batched(self, step: Step) -> tuple[Observation, np.ndarray, np.ndarray, np.ndarray, Info]:
        # Gymnasium pairs each key with a mask of the environments that have it.
        holders = {f"_{key}": step.is_over | (key not in _AT_THE_END) for key in step.info}
        observation = {"observation": step.observation, "action_mask": step.action_mask}
        return observation, step.reward, step.is_over, np.zeros(self.num_envs, bool), step.info | holders

    def action_masks(self) -> np.ndarray:
        """For each environment and action, whether it is legal now."""
        return self._episodes.masks()

    def view(self, index: int) -> Any:
        """The position in one environment, as a plain bot would get it."""
        if not is_integer(index) or not 0 <= index < self.num_envs:
            raise InvalidOptionError(f"There is no environment {index!r}. Give 0 to {self.num_envs - 1}.")
        return self._episodes.view(index)

    def close_extras(self, **_: Any) -> None:
        self._episodes.close()


def _checked(actions: Any, shape: tuple[int, ...]) -> np.ndarray:
    try:
        given = np.asarray(actions)
    except (ValueError, TypeError, RuntimeError):  # a ragged list, or a tensor that NumPy cannot read
        given = np.empty(0, object)
    if given.shape != shape or given.dtype.kind not in "iu":
        wanted = f"an array of {shape[0]:,} integers, one for each environment" if shape else "one integer"
        raise InvalidOptionError(f"step needs {wanted}, but got {given.dtype} in the shape {given.shape}.")
    return np.array(given, np.int64, ndmin=1)
