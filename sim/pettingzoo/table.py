"""One game at a time behind PettingZoo's turn-based interface, played by the engine's own rules."""

import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from sim.engine.game import Game
from sim.engine.position import Position, deal_key
from sim.errors import InvalidOptionError, unknown
from sim.games import get_game

_RENDER_MODES = ["ansi", "human"]


class Table(AECEnv):
    def __init__(
        self, game: Game, players: int | None, rules: Mapping[str, Any] | None, render_mode: str | None
    ) -> None:
        super().__init__()
        players = game.default_players if players is None else players
        if not _is_integer(players):
            raise InvalidOptionError(f"players must be a whole number, not {players!r}.")
        if not isinstance(rules, Mapping | None):
            raise InvalidOptionError(f"rules must be a dict of rule options, not {rules!r}.")
        if render_mode not in (None, *_RENDER_MODES):
            raise unknown("render mode", str(render_mode), _RENDER_MODES)
        self._game, self._rules = game, game.options.parse(rules or {}).record(players)
        self._features = game.module("features")
        self._seed, self._deals = str(secrets.randbits(128)), 0
        self._position = Position.dealt(game, self._rules, 0)

        name = f"alea_{game.name.replace('-', '_')}_v{game.version}"
        self.metadata = {"name": name, "render_modes": _RENDER_MODES, "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        shape = self.observe(self.possible_agents[0])["observation"].shape
        actions = self._features.ACTIONS
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def __getstate__(self) -> dict[str, Any]:
        """A game and its modules cannot be copied, so a twin finds them again by the game's name."""
        return vars(self) | {
            "_game": self._game.name,
            "_features": None,
            "_position": self._position.copy().state,
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        game = get_game(saved["_game"])
        position = Position(game, saved["_rules"], saved["_position"])
        self.__dict__.update(saved, _game=game, _features=game.module("features"), _position=position)

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start the next deal, or with `seed` the first deal of a run that has that seed."""
        if seed is not None:
            self._seed, self._deals = str(seed), 0
        self._position = Position.dealt(self._game, self._rules, deal_key(self._seed, self._deals))
        self._deals += 1
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._play_to_a_decision()

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if isinstance(action, np.ndarray) and action.ndim == 0:
            action = action.item()
        if not _is_integer(action) or action not in self._position.legal:
            raise InvalidOptionError(
                f"{agent} cannot play {action!r}. Its action_mask allows {self._position.legal}: pick one."
            )
        self._position.play(action)
        self._play_to_a_decision()
        if self.render_mode == "human":
            self.render()

    def _play_to_a_decision(self) -> None:
        position = self._position
        while len(legal := position.legal) == 1:
            position.play(legal[0])
        if legal:
            self.agent_selection = self.agents[position["seat"]]
            return
        winners, scores = position.winners, position.scores
        for seat, agent in enumerate(self.agents):
            self.rewards[agent] = (seat in winners) / len(winners)
            self.terminations[agent], self.infos[agent] = True, {"score": scores[seat]}
        self._accumulate_rewards()
        self.agent_selection = self.agents[0]

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        row = self._position.row_of(self.possible_agents.index(agent))
        views = self._game.batch_views(row, self._rules)
        mask = views["legal"][0].astype(np.int8)
        return {"observation": self._features.features(views)[0], "action_mask": mask}

    def render(self) -> str | None:
        """The view of the agent that is to move."""
        position, agent = self._position, self.agent_selection
        text = f"{agent}: {position.view()}" if position.legal else f"Scores: {position.scores}"
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing but memory."""


def _is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)
