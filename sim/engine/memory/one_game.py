"""Asks a class bot in one game that is stepped from Python, as against a person or in the debugger."""

from collections.abc import Sequence

import numpy as np

from sim.engine.faults import Fault
from sim.engine.loop import SLOT, state_offset
from sim.engine.memory.telling import Teller, log_offset
from sim.engine.play import secrets_of
from sim.engine.policy import Policy
from sim.engine.position import Position, stream_key


class OneGame:
    """One seat of game `number` of a run. If earlier decisions were never put to `policy`, they are now."""

    def __init__(self, policy: Policy, position: Position, seed: str, number: int, deal: int) -> None:
        self.policy, game, players = policy, position.game, position["players"]
        self._memory = np.zeros(max(SLOT.itemsize, log_offset(game, players)), np.uint8)
        self._slot, self._state = self._memory[: SLOT.itemsize].view(SLOT), state_offset(players)
        self._slot["seats"]["stream"][0, position["seat"]] = stream_key(seed, number, position["seat"])
        self._teller = Teller(policy, game, position.rules, secrets_of(seed)[0], np.array([deal]), slots=1)

    def ask(self, position: Position, earlier: Sequence[int]) -> int | Fault:
        """`earlier` holds all the moves that led to the position. Ask once for each."""
        log, state = np.array(earlier, np.int8), position.state.view(np.uint8)
        self._slot["log"], self._slot["moves"] = log.ctypes.data, len(log)
        self._memory[self._state : self._state + len(state)] = state
        moves, faults = self._teller.ask(np.array([self._memory.ctypes.data]))
        return faults.get(0) or int(moves[0])
