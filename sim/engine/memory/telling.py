"""Tells each instance of a class bot what has happened since its last decision.

Each seat has a *shadow* of its game, which stands where that seat last decided, and catches up along the log.
So the engine's loop knows nothing of events. To rebuild a lost instance, its shadow simply starts again, and
stops at each of the seat's earlier decisions.
"""

import functools
from collections.abc import Callable

import numpy as np
from numba import types

from sim.engine import bits
from sim.engine.chance import word
from sim.engine.compilable import compilable
from sim.engine.faults import Fault
from sim.engine.game import Game, Record
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import address_of, bytes_at, clear_bytes, copy_bytes, record_reader
from sim.engine.loop import SLOT, key_for, slot_size, state_offset
from sim.engine.memory.news import ALONE, MOST_EVENTS, MOST_ROUND_ENDS, ROUND_END, Memory
from sim.engine.policy import Policy

# A shadow's head, which its state follows.
_SHADOW = np.dtype(
    [(name, np.int64) for name in ("game", "life", "instance", "moves", "decisions", "was_asked")]
)
_HOLDER = np.dtype([("slot", np.int64), ("game", np.int64)])  # for which an instance's number is taken
_slot_at, _shadow_at = record_reader(SLOT), record_reader(_SHADOW)
_HEAD = _SHADOW.itemsize
_EVENTS_A_ROW, _ROUND_ENDS_A_ROW = MOST_EVENTS // 8, MOST_ROUND_ENDS // 8  # a row may be told at least these


def _shadow_size(game: Game) -> int:
    return _HEAD + -(-game.state_dtype.itemsize // 8) * 8


def log_offset(game: Game, players: int) -> int:
    """In a slot, the shadows follow the state, and the game's log follows them."""
    return slot_size(game, players) + players * _shadow_size(game)


@compilable
def _free_number(holders: np.ndarray, number: int) -> int:
    """The lowest from `number` on whose game has ended. So a host keeps no more instances than it needs."""
    while holders[number].slot and _slot_at(holders[number].slot).game == holders[number].game:
        number += 1
    return number


@functools.cache
def telling_kernel(game: Game) -> Callable[..., int]:
    own = game.module("events")
    start, apply, score, rounds = game.start, game.apply, game.score, game.rounds
    before_move, after_move = own.before_move, own.after_move
    state_at, row_size, shadow_size = (
        record_reader(game.state_dtype),
        game.row_dtype.itemsize,
        _shadow_size(game),
    )

    @compilable
    def step(state: Record, rules: Record, move: int, end: Record) -> int:
        """Gives the move's code, and fills in `end` in case it ends the round."""
        end.round, note = rounds(state), before_move(state, move, end.shown)
        apply(state, rules, move)
        return after_move(state, note)

    step.__qualname__ = f"{game.package}.told_step"  # see `machine_code.renamed`

    def tell(
        all_rules: np.ndarray,
        secret: np.ndarray,
        deals: np.ndarray,
        offsets: np.ndarray,  # in a slot: of its state, and of its first shadow
        holders: np.ndarray,
        life: int,
        slots: np.ndarray,
        is_current: np.ndarray,
        rows: int,
        keys: np.ndarray,
        instances: np.ndarray,
        ends: np.ndarray,
        events: np.ndarray,
        round_ends: np.ndarray,
    ) -> int:
        """Writes each slot's next question. Returns for how many there was room."""
        rules, told, ended, free = all_rules[0], 0, 0, 0
        for row in range(len(slots)):
            if told > MOST_EVENTS - _EVENTS_A_ROW or ended > MOST_ROUND_ENDS - _ROUND_ENDS_A_ROW:
                return row
            slot, seat = _slot_at(slots[row]), bits.natural(state_at(slots[row] + offsets[0]).seat)
            at = slots[row] + offsets[1] + seat * shadow_size
            shadow, state = _shadow_at(at), state_at(at + _HEAD)
            instances[row] = shadow.instance
            if shadow.game != slot.game or shadow.life != life:
                clear_bytes(at, _HEAD + row_size)
                free = _free_number(holders, free + 1)
                holders[free].slot, holders[free].game = slots[row], slot.game
                shadow.game, shadow.life, shadow.instance, instances[row] = slot.game, life, free, -free
                start(state, rules, key_for(secret, deals[slot.game]))
            while shadow.was_asked or state.seat != seat or not state.legal & (state.legal - 1):
                end = round_ends[ended]
                code = step(state, rules, bytes_at(slot.log)[shadow.moves] + 0, end)
                shadow.moves, shadow.was_asked = shadow.moves + 1, 0
                if told < MOST_EVENTS - 1 and ended < MOST_ROUND_ENDS - 1:
                    events[told], told = code * 8 + seat, told + 1
                    if rounds(state) != end.round:
                        end.seat = seat
                        for each in range(state.seats):
                            end.scores[each] = score(state, each)
                        events[told], told, ended = ~ended, told + 1, ended + 1
            shadow.decisions, shadow.was_asked = shadow.decisions + 1, 1
            copy_bytes(rows + row * row_size, address_of(state), row_size)
            keys[row], ends[row] = word(slot.seats[seat].stream, shadow.decisions), told
            is_current[row] = shadow.moves == slot.moves
        return len(slots)

    array, number = machine_code.array, types.int64
    return machine_code.kernel(
        tell,
        *(
            array(game.rules_dtype),
            array(np.uint64),
            array(np.int64),
            array(np.int64),
            array(_HOLDER),
            number,
        ),
        *(array(np.int64), array(np.bool_), number, array(np.uint64)),
        *map(array, (np.int32, np.int32, np.int64, ROUND_END)),
        tag=game.stamp,
    )


class Teller:
    """Asks one class bot for the games in some slots. `secret` and `deals` are as in the engine's loop."""

    def __init__(
        self, policy: Policy, game: Game, rules: np.ndarray, secret: np.ndarray, deals: np.ndarray, slots: int
    ) -> None:
        self._policy, players = policy, int(rules["players"][0])
        self._memory: Memory = policy.memory  # type: ignore[attr-defined]
        self._holders = np.zeros(slots * players + 2, _HOLDER)
        offsets = np.array([state_offset(players), slot_size(game, players)])
        self._tell = functools.partial(telling_kernel(game), rules, secret, deals, offsets, self._holders)

    def ask(self, slots: np.ndarray) -> tuple[np.ndarray, dict[int, Fault]]:
        """The moves and the faults, by place in `slots`, which holds their addresses."""
        policy, memory = self._policy, self._memory
        moves, faults = np.zeros(len(slots), np.int64), dict[int, Fault]()
        left, is_current = np.arange(len(slots)), np.zeros(len(slots), bool)
        while len(left):
            losses, questions = memory.losses, (policy.rows.ctypes.data, policy.keys, *memory.news)
            count = self._tell(losses + 1, slots[left], is_current, *questions)
            try:
                found = policy.decide(count)
            finally:
                memory.news.instances[:count] = ALONE
            is_settled = is_current[:count] & (memory.losses == losses)
            if memory.losses != losses:
                self._holders["slot"] = 0
            moves[left[:count]] = policy.moves[:count]
            faults |= {int(left[row]): fault for row, fault in found.items()}
            is_settled[list(found)] = True
            left = np.concatenate([left[:count][~is_settled], left[count:]])
        return moves, faults
