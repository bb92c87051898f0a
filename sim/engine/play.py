"""Plays a batch of games between policies."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.chance import secret
from sim.engine.faults import Fault
from sim.engine.game import MOST_SEATS, Game
from sim.engine.loop import DESK, IDLE, SLOT, advance_kernel
from sim.engine.outcomes import OUTCOME
from sim.engine.policy import BATCH, Inline, Policy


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

    `logged` says for each game whether to log its moves, which takes the options' `most_moves`.
    """
    count = len(fixtures.numbers)
    asked = {index: policy for index, policy in enumerate(policies) if not isinstance(policy, Inline)}
    slots = np.zeros(max(1, min(count, _games_in_play(len(asked)))), SLOT)
    slots["game"] = IDLE
    states = np.zeros(len(slots), game.state_dtype)
    desks = np.array([_desk(policy) for policy in policies], DESK)
    askers = np.zeros((len(desks), len(slots)), np.int32)
    outcomes, log_addresses = np.zeros(count, OUTCOME), np.zeros(count, np.int64)
    chosen = np.flatnonzero([] if logged is None else logged)
    logs = np.zeros((len(chosen), most_moves), np.int8)
    log_addresses[chosen] = logs.ctypes.data + most_moves * np.arange(len(chosen))
    arrays = (
        *(states, slots, desks, askers, rules, secrets_of(seed)),
        np.ascontiguousarray(fixtures.numbers, np.int64),
        np.ascontiguousarray(fixtures.deals, np.int64),
        np.ascontiguousarray(fixtures.policies, np.int32),
        *(outcomes, log_addresses),
    )
    advance, waiting, decisions = advance_kernel(game), desks["waiting"], desks["asked"]
    ready, upcoming = np.arange(len(slots), dtype=np.int32), 0
    while True:
        upcoming = advance(*arrays, ready, upcoming)
        # Asking only the longest queue lets the others grow, and so saves messages.
        index = int(waiting.argmax())
        ready = askers[index, : waiting[index]].copy()
        if not len(ready):
            return Played(outcomes, decisions.copy(), logs)
        for row, fault in asked[index].decide(len(ready)).items():
            at = ready[row]
            slots["fault"][at] = fault.kind
            if on_fault:
                on_fault(int(slots["game"][at]), int(states["seat"][at]), fault)
        decisions[index] += len(ready)
        waiting[index] = 0


def _games_in_play(queues: int) -> int:
    """Enough that each message is worth its cost, and no more, since they crowd the processor's cache."""
    return min(BATCH, 2048 * (queues + 1)) if queues else 1


def _desk(policy: Policy | Inline) -> tuple[int, ...]:
    if isinstance(policy, Inline):
        return policy.address, 0, 0, 0, 0, 0
    return 0, policy.rows.ctypes.data, policy.keys.ctypes.data, policy.moves.ctypes.data, 0, 0
