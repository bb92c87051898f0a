"""Plays a batch of games between policies."""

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
from sim.engine.policy import BATCH, Inline, Policy

_CACHE_LINE, _HUGE_PAGE = 64, 2**21
_GAMES_A_CLASS_BOT, _MOST_BYTES = 1024, 2**26  # in play; each game costs that bot an instance


class Fixtures(NamedTuple):
    """The games to play."""

    numbers: np.ndarray  # each game's index in its run, which keys the bots' `rng`
    deals: np.ndarray  # each game's deal, which keys its chance
    policies: np.ndarray  # for each game and player, an index into the policies


class Played(NamedTuple):
    outcomes: np.ndarray  # of `OUTCOME`
    decisions: np.ndarray  # how often each policy was asked
    logs: np.ndarray  # the moves of the games that were logged; `outcomes["moves"]` says how many


OnFault = Callable[[int, int, Fault], None]  # the game's place in the batch, the seat, the fault


def secrets_of(seed: str) -> np.ndarray:
    purposes = ["deals", *(f"seat {seat}" for seat in range(MOST_SEATS))]
    return np.array([secret(seed, purpose) for purpose in purposes], np.uint64)


def play_games(
    game: Game,
    rules: np.ndarray,
    seed: str,
    fixtures: Fixtures,
    policies: Sequence[Policy | Inline],
    *,
    on_fault: OnFault | None = None,
    logged: np.ndarray | None = None,
    most_moves: int = 0,
) -> Played:
    """Each outcome depends only on the seed, the rules, its fixture and its bots.

    `logged` says for each game whether to log its moves, which takes the options' `most_moves`. So
    does a class bot.
    """
    count = len(fixtures.numbers)
    asked = {index: policy for index, policy in enumerate(policies) if not isinstance(policy, Inline)}
    players = fixtures.policies.shape[1]
    classes = [index for index, policy in asked.items() if getattr(policy, "memory", None)]
    assert most_moves or not classes
    own_log = log_offset(game, players) if classes else 0
    size = -(-(own_log + most_moves) // _CACHE_LINE) * _CACHE_LINE if classes else slot_size(game, players)
    slots = _Slots(game, players, size, max(1, min(count, _games_in_play(len(asked), len(classes), size))))
    queues = {index: np.empty(len(slots.addresses), np.int64) for index in asked}
    desks = np.array([_desk(policy, queues.get(index)) for index, policy in enumerate(policies)], DESK)
    refusals = np.empty(len(slots.addresses), REFUSAL)
    outcomes, log_addresses = np.zeros(count, OUTCOME), np.zeros(count, np.int64)
    chosen = np.flatnonzero([] if logged is None else logged)
    logs = np.zeros((len(chosen), most_moves), np.int8)
    log_addresses[chosen] = logs.ctypes.data + most_moves * np.arange(len(chosen))
    secrets, deals = secrets_of(seed), np.ascontiguousarray(fixtures.deals, np.int64)
    tellers = {at: Teller(asked[at], game, rules, secrets[0], deals, len(slots.addresses)) for at in classes}
    arrays = (
        *(desks, rules, secrets, np.ascontiguousarray(fixtures.numbers, np.int64), deals),
        np.ascontiguousarray(fixtures.policies, np.int32),
        *(outcomes, log_addresses, own_log, refusals),
    )
    advance = partial(advance_kernel(game), *arrays)
    waiting = desks["waiting"]
    ready, answers, upcoming = slots.addresses, np.zeros(len(slots.addresses), np.int64), 0
    while True:
        upcoming, refused, index = advance(ready, answers, upcoming)
        if refused and on_fault:
            for place, seat, move, legal in refusals[:refused].tolist():
                on_fault(place, seat, illegal_move(str(move), legal))
        if not (rows := waiting.item(index)):
            return Played(outcomes, desks["asked"].copy(), logs)
        ready, policy = queues[index][:rows].copy(), asked[index]
        answers, faults = (
            tellers[index].ask(ready) if index in tellers else (policy.moves, policy.decide(rows))
        )
        for row, fault in faults.items():
            place, seat = slots.blame(ready[row], fault)
            if on_fault:
                on_fault(place, seat, fault)
        waiting[index] = 0


class _Slots:
    """The memory of the games in play."""

    def __init__(self, game: Game, players: int, size: int, count: int) -> None:
        self._size = size
        # The loop jumps about in it, which is quicker in huge pages. NumPy asks for those from 4 MiB on.
        alignment = _HUGE_PAGE if count * self._size > _HUGE_PAGE // 4 else _CACHE_LINE
        self._memory = np.zeros(count * self._size + 2 * alignment, np.uint8)
        start = -self._memory.ctypes.data % alignment
        self.addresses = self._memory.ctypes.data + start + self._size * np.arange(count, dtype=np.int64)
        self._slots, self._states = (
            np.ndarray(count, kind, self._memory, start + offset, self._size)
            for kind, offset in ((SLOT, 0), (game.state_dtype, state_offset(players)))
        )
        self._slots["game"] = IDLE

    def blame(self, address: int, fault: Fault) -> tuple[int, int]:
        """Note the fault of that slot's mover. Returns the game's place in the batch, and the seat."""
        at = (address - self.addresses[0]) // self._size
        self._slots["fault"][at] = fault.kind
        return int(self._slots["game"][at]), int(self._states["seat"][at])


def _games_in_play(queues: int, class_bots: int, slot_bytes: int) -> int:
    """Enough that each message is worth its cost, and no more, since they crowd the processor's cache."""
    if class_bots:
        return min(BATCH, _GAMES_A_CLASS_BOT * queues, _MOST_BYTES // slot_bytes)
    return min(BATCH, 2048 * (queues + 1)) if queues else 1


def _desk(policy: Policy | Inline, queue: np.ndarray | None) -> tuple[int, ...]:
    if isinstance(policy, Inline):
        return policy.address, 0, 0, 0, 0, 0
    assert queue is not None
    return 0, policy.rows.ctypes.data, policy.keys.ctypes.data, queue.ctypes.data, 0, 0
