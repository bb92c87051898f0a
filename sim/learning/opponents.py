"""The bots that a learner meets, and who sits where in each of its games."""

import warnings
import weakref
from collections.abc import Sequence

import numpy as np

from sim.engine.faults import Fault, FaultKind
from sim.engine.game import Game
from sim.engine.policy import Inline, Policy
from sim.errors import BotLoadError
from sim.players.bot_function import BotFunction
from sim.players.builtin import inline_policy
from sim.players.confine import confinement_gap
from sim.players.hosts.pool import HostPool
from sim.players.limits import Limits
from sim.players.loaded import LoadedBot, labels_of
from sim.tournament.schedule import Trial

LEARNER = 0  # its place among the policies


class Opponents:
    """With none, the learner has every seat. A user's bot gets a process for each of the other seats."""

    def __init__(self, game: Game, rules: np.ndarray, loaded_bots: Sequence[LoadedBot]) -> None:
        self._game, self._players = game, int(rules["players"][0])
        bots = [each.bot for each in loaded_bots] if self._players > 1 else []
        self._functions = [
            BotFunction(label, bot.game, bot.form, "", bot.version, bot.name, bot.builtin)
            for bot, label in zip(bots, labels_of(bots), strict=True)
        ]
        bundles = {each.bot.version: each.bundle for each in loaded_bots}
        self._pool = HostPool(game, rules, Limits(), lambda bot: bundles[bot.content_hash])
        weakref.finalize(self, self._pool.close)
        self._schedule, self._told_of = Trial(1, 1 + len(bots), self._players), set[str]()
        self._disqualified = ""
        if not all(bot.builtin for bot in bots) and (gap := confinement_gap()):
            warnings.warn(gap, stacklevel=5)

    def new_policies(self) -> list[Policy | Inline | None]:
        """In new processes, since a seed may be used again and no process may see a deal twice."""
        self.close()
        return [None, *(self._policy(each) for each in self._functions for _ in range(1, self._players))]

    def _policy(self, bot: BotFunction) -> Policy | Inline:
        return inline_policy(self._game, bot.function) if bot.builtin else self._pool.fresh(bot)

    def seatings(self, games: range) -> np.ndarray:
        """For each game and player, a place among the policies."""
        if not self._functions:
            return np.full((len(games), self._players), LEARNER)
        bots = self._schedule.seatings(games.start, games.stop).bots
        steps = (np.arange(self._players) - bots.argmin(axis=1)[:, None]) % self._players
        return np.where(steps == 0, LEARNER, (bots - 1) * (self._players - 1) + steps)

    def note_fault(self, policy: int, fault: Fault) -> None:
        name = self._functions[(policy - 1) // (self._players - 1)].name
        if fault.kind == FaultKind.DISQUALIFIED:
            self._disqualified = f"The opponent {name} was {fault.message}."
        elif name not in self._told_of:
            self._told_of.add(name)
            warnings.warn(f"The opponent {name} forfeited a game: {fault.message}", stacklevel=2)

    def refuse_disqualified(self) -> None:
        """It would forfeit every game from now on, and the learner would learn nothing."""
        if self._disqualified:
            raise BotLoadError(f"{self._disqualified} Mend it first; `alea check` helps.")

    def close(self) -> None:
        self._disqualified = ""
        self._pool.close()
        self._pool.lost_processes.clear()
