"""One game at a time behind PettingZoo's turn-based interface, played by the engine's own rules."""

import secrets
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from sim.engine.game import Game
from sim.engine.position import Position, deal_key
from sim.errors import AleaError, InvalidOptionError, unknown
from sim.games import get_game
from sim.learning.observations import Observer
from sim.learning.spaces import checked_table, is_integer, observation_space

_RENDER_MODES = ["ansi", "human"]


class Table(AECEnv):
    def __init__(
        self, game: Game, players: int | None, rules: Mapping[str, Any] | None, render_mode: str | None
    ) -> None:
        super().__init__()
        players, options = checked_table(game, players, rules)
        if render_mode not in (None, *_RENDER_MODES):
            raise unknown("render mode", str(render_mode), _RENDER_MODES)
        self._game, self._rules = game, options.record(players)
        self._observer = Observer(game, self._rules)
        self._seed, self._deals = str(secrets.randbits(128)), 0
        self._position = Position.dealt(game, self._rules, 0)

        name = f"alea_{game.name.replace('-', '_')}_v{game.version}"
        self.metadata = {"name": name, "render_modes": _RENDER_MODES, "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.action_spaces = {
            agent: spaces.Discrete(self._observer.actions) for agent in self.possible_agents
        }
        self.observation_spaces = {agent: observation_space(self._observer) for agent in self.possible_agents}

    def __getstate__(self) -> dict[str, Any]:
        """A game and its code cannot be copied, so a twin finds them again by the game's name."""
        return vars(self) | {
            "_game": self._game.name,
            "_observer": None,
            "_position": self._position.copy().state,
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        game = get_game(saved["_game"])
        position = Position(game, saved["_rules"], saved["_position"])
        self.__dict__.update(saved, _game=game, _observer=Observer(game, saved["_rules"]), _position=position)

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
        if not is_integer(action) or action not in self._position.legal:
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
        seat, position = self.possible_agents.index(agent), self._position
        is_to_move = seat == position["seat"] and position["legal"]
        numbers, masks = self._observer.of(position.state if is_to_move else position.row_of(seat))
        return {"observation": numbers[0], "action_mask": masks[0]}

    def view(self) -> Any:
        """The position of the agent that is to move, as a plain bot would get it."""
        if not self._position.legal:
            raise AleaError("The game is over, so nobody is to move. Call reset() to start the next.")
        return self._position.view()

    def render(self) -> str | None:
        """The view of the agent that is to move."""
        position, agent = self._position, self.agent_selection
        text = f"{agent}: {position.view()}" if position.legal else f"Scores: {position.scores}"
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing but memory."""
