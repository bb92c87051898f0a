"""The games that are in play at one time, and the asking of their policies."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.engine.chance import secret
from sim.engine.faults import Fault, illegal_move
from sim.engine.game import MOST_SEATS, Game
from sim.engine.loop import DESK, IDLE, REFUSAL, SLOT, advance_kernel, slot_size, state_offset
from sim.engine.memory.telling import Teller, log_offset
from sim.engine.outcomes import OUTCOME
from sim.engine.policy import Inline, Policy

_CACHE_LINE, _HUGE_PAGE = 64, 2**21
_ALL = slice(None)


class Fixtures(NamedTuple):
    """The games to play."""

    numbers: np.ndarray  # each game's index in its run, which keys the bots' `rng`
    deals: np.ndarray  # each game's deal, which keys its chance
    policies: np.ndarray  # for each game and player, an index into the policies


OnFault = Callable[[int, int, Fault], None]  # the game's place in the batch, the seat, the fault


def secrets_of(seed: str) -> np.ndarray:
    purposes = ["deals", *(f"seat {seat}" for seat in range(MOST_SEATS))]
    return np.array([secret(seed, purpose) for purpose in purposes], np.uint64)


class Seated:
    """The policies at some games. None stands for the caller, whose decisions are left waiting."""

    def __init__(
        self, game: Game, players: int, policies: Sequence[Policy | Inline | None], most_moves: int
    ) -> None:
        """A class bot needs the options' `most_moves`, because each of its games is logged."""
        self.game, self.players, self.policies = game, players, policies
        self.asked = {at: each for at, each in enumerate(policies) if each and not isinstance(each, Inline)}
        self.classes = [at for at, policy in self.asked.items() if getattr(policy, "memory", None)]
        assert most_moves or not self.classes
        self.own_log = log_offset(game, players) if self.classes else 0
        with_log = -(-(self.own_log + most_moves) // _CACHE_LINE) * _CACHE_LINE
        self.slot_bytes = with_log if self.classes else slot_size(game, players)


class InPlay:
    """Each game has a slot. The `fixtures` here are the arrays that the engine reads as a game starts."""

    def __init__(
        self,
        seated: Seated,
        rules: np.ndarray,
        seed: str,
        fixtures: Fixtures,
        slots: int,
        on_fault: OnFault | None,
    ) -> None:
        self._seated, self._on_fault, count = seated, on_fault, len(fixtures.numbers)
        self.fixtures = Fixtures(*map(np.ascontiguousarray, fixtures, (np.int64, np.int64, np.int32)))
        self.outcomes, self.log_addresses = np.zeros(count, OUTCOME), np.zeros(count, np.int64)
        self._lay_out(slots)
        self._queues, self._refusals = (
            np.empty((len(seated.policies), slots), np.int64),
            np.empty(slots, REFUSAL),
        )
        self._unread = np.empty(slots, seated.game.row_dtype), np.empty(slots, np.uint64)  # the caller's desk
        self.desks = np.array([*map(self._desk, seated.policies, self._queues)], DESK)
        self._callers = [at for at, policy in enumerate(seated.policies) if policy is None]
        secrets = secrets_of(seed)
        self._tellers = {
            at: Teller(seated.asked[at], seated.game, rules, secrets[0], self.fixtures.deals, slots)
            for at in seated.classes
        }
        arrays = self.desks, rules, secrets, *self.fixtures, self.outcomes, self.log_addresses
        self._advance = partial(advance_kernel(seated.game), *arrays, seated.own_log, self._refusals)

    def _lay_out(self, count: int) -> None:
        size, offset = self._seated.slot_bytes, state_offset(self._seated.players)
        # The loop jumps about in it, which is quicker in huge pages. NumPy asks for those from 4 MiB on.
        alignment = _HUGE_PAGE if count * size > _HUGE_PAGE // 4 else _CACHE_LINE
        memory = np.zeros(count * size + 2 * alignment, np.uint8)
        start = -memory.ctypes.data % alignment
        self.addresses = memory.ctypes.data + start + size * np.arange(count, dtype=np.int64)
        self.slots = np.ndarray(count, SLOT, memory, start, size)
        self.states = np.ndarray(count, self._seated.game.state_dtype, memory, start + offset, size)
        self.rows = np.ndarray(count, self._seated.game.row_dtype, memory, start + offset, size)
        self.slots["game"] = IDLE

    def _desk(self, policy: Policy | Inline | None, queue: np.ndarray) -> tuple[int, ...]:
        if isinstance(policy, Inline):
            return policy.address, 0, 0, 0, 0, 0
        rows, keys = (policy.rows, policy.keys) if policy else self._unread
        return 0, rows.ctypes.data, keys.ctypes.data, queue.ctypes.data, 0, 0

    def play(self, answers: np.ndarray, upcoming: int, slots: np.ndarray | slice = _ALL) -> None:
        """Give each of the slots its answer, and play until no game waits for a policy.

        Idle slots take the games from `upcoming` on.
        """
        ready, waiting = self.addresses[slots], self.desks["waiting"]
        while True:
            upcoming, refused, index = self._advance(ready, answers, upcoming)
            if refused and self._on_fault:
                for place, seat, move, legal in self._refusals[:refused].tolist():
                    self._on_fault(place, seat, illegal_move(str(move), legal))
            for caller in self._callers:
                waiting[caller] = 0
                index = int(waiting.argmax())
            if not (rows := waiting.item(index)):
                return
            ready = self._queues[index, :rows].copy()
            answers, waiting[index] = self._ask(index, ready), 0

    def _ask(self, index: int, ready: np.ndarray) -> np.ndarray:
        policy, teller = self._seated.asked[index], self._tellers.get(index)
        answers, faults = teller.ask(ready) if teller else (policy.moves, policy.decide(len(ready)))
        for row, fault in faults.items():
            at = (ready[row] - self.addresses[0]) // self._seated.slot_bytes
            self.slots["fault"][at] = fault.kind
            if self._on_fault:
                self._on_fault(int(self.slots["game"][at]), int(self.states["seat"][at]), fault)
        return answers
