"""The compiled loop: it plays each game until a policy must be asked, then turns to the next game."""

import functools
from collections.abc import Callable

import numpy as np
from numba import types

from sim.engine import bits, jit
from sim.engine.chance import below, word
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.faults import FaultKind
from sim.engine.game import MOST_SEATS, Game, Record
from sim.engine.intrinsics import (
    RAISED,
    address_of,
    bytes_at,
    call_decision,
    clear_bytes,
    copy_bytes,
    prefetch,
    words_at,
)
from sim.engine.outcomes import OUTCOME

IDLE = -1
_EXCEPTION, _ILLEGAL_MOVE = int(FaultKind.EXCEPTION), int(FaultKind.ILLEGAL_MOVE)

# What the engine knows about a game in play, beside its state.
SLOT = np.dtype(
    [
        ("game", np.int64),  # its place in the batch, or IDLE
        ("log", np.int64),  # the address at which its moves are logged, or 0
        ("place", np.uint32),  # its row among those put to the policy that it waits for
        ("fault", np.int32),  # the kind of fault with which that policy answered, or 0
        ("forfeited", np.int32),  # a bit for each seat
        ("moves", np.uint32),
        ("stream", np.uint64, MOST_SEATS),
        ("inline", np.int64, MOST_SEATS),
        ("decisions", np.int32, MOST_SEATS),  # moves that were not forced
        ("asked", np.int32, MOST_SEATS),  # those put to an inline bot
        ("desk", np.uint16, MOST_SEATS),
    ],
    align=True,
)
SLOT_SIZE = SLOT.itemsize

# A policy, as addresses: of its compiled decision, or else of its arrays.
DESK = np.dtype([(name, np.int64) for name in ("inline", "rows", "keys", "moves", "waiting", "asked")])


_CACHE_LINE = 64
_AHEAD = 4  # games: thousands wait, too many for the cache, so their memory is asked for early


@compilable
def _fetch(address: int, size: int) -> None:
    for offset in range(0, size + _CACHE_LINE - 1, _CACHE_LINE):
        prefetch(address + offset)


@compilable
def key_for(secret: np.ndarray, index: int) -> int:
    return word(word(secret[0], index) ^ secret[1], 0)


@compilable
def winners_after_forfeits(winners: int, forfeited: int, outcome: Record, seats: int) -> int:
    """A seat that forfeited cannot win. If no winner is left, the best score among the others wins."""
    if winners & ~forfeited:
        return winners & ~forfeited
    best, winners = -1, 0
    for seat in range(seats):
        if not bits.has(forfeited, seat) and outcome.score[seat] >= best:
            winners = (winners if outcome.score[seat] == best else 0) | 1 << seat
            best = outcome.score[seat]
    return winners


@compilable
def _stream_key(slot: Record, seat: int) -> int:
    return word(slot.stream[seat], slot.decisions[seat])


@compiled_apart
def _move_for_forfeit(slot: Record, outcome: Record, state: Record, move: int, fault: int) -> int:
    """Book the seat's first fault. Random moves finish its game."""
    seat = state.seat
    if not bits.has(slot.forfeited, seat):
        slot.forfeited |= 1 << seat
        outcome.fault[seat] = fault or (_EXCEPTION if move == RAISED else _ILLEGAL_MOVE)
        outcome.fault_at[seat] = slot.decisions[seat] - 1
    return bits.nth(state.legal, below(_stream_key(slot, seat), bits.count(state.legal)))


@compilable
def _checked(slot: Record, outcome: Record, state: Record, move: int, fault: int) -> int:
    if fault or np.uint64(move) > 62 or not bits.has(state.legal, move):
        return _move_for_forfeit(slot, outcome, state, move, fault)
    return move


@functools.cache
def advance_kernel(game: Game) -> Callable[..., int]:
    start, apply, score, winners = game.start, game.apply, game.score, game.winners
    rounds, ending, row_size = game.rounds, game.ending, game.row_dtype.itemsize

    @compilable
    def step(slot: Record, state: Record, rules: Record, move: int) -> None:
        if slot.log:
            bytes_at(slot.log)[slot.moves] = move
        slot.moves += 1
        apply(state, rules, move)

    @compiled_apart
    def play_on(slot: Record, state: Record, rules: Record, outcome: Record) -> None:
        """To the game's end, or to a decision that must be put to a policy."""
        while state.legal:
            legal = state.legal
            move = bits.lowest(legal)
            if legal & (legal - 1):
                seat = bits.natural(state.seat)
                slot.decisions[seat] += 1
                if bits.has(slot.forfeited, seat):
                    move = -1
                elif slot.inline[seat]:
                    slot.asked[seat] += 1
                    key = _stream_key(slot, seat)
                    move = call_decision(slot.inline[seat], address_of(state), address_of(rules), key)
                else:
                    return
                move = _checked(slot, outcome, state, move, 0)
            step(slot, state, rules, move)

    @compiled_apart
    def finish(slot: Record, state: Record, rules: Record, outcome: Record) -> None:
        for seat in range(state.seats):
            outcome.score[seat] = score(state, seat)
        outcome.winners = winners_after_forfeits(winners(state, rules), slot.forfeited, outcome, state.seats)
        outcome.rounds, outcome.ending, outcome.moves = rounds(state), ending(state), slot.moves

    for inner in (step, play_on, finish):
        inner.__qualname__ = f"{game.package}.{inner.__name__}"  # see `jit.renamed`

    def advance(
        states: np.ndarray,
        slots: np.ndarray,
        desks: np.ndarray,
        askers: np.ndarray,  # for each desk and row, the slot that waits for it
        all_rules: np.ndarray,
        secrets: np.ndarray,  # the deals' secret, then each seat's
        numbers: np.ndarray,  # each game's index in the run
        deals: np.ndarray,
        desk_of: np.ndarray,  # for each game and player
        outcomes: np.ndarray,
        logs: np.ndarray,  # for each game, the address at which its moves are logged, or 0
        ready: np.ndarray,  # the slots that were just answered, or are idle
        upcoming: int,
    ) -> int:
        """Take in a policy's answers and play on. Returns the first game that has not started."""
        rules = all_rules[0]
        for turn, at in enumerate(ready):
            soon = ready[min(turn + _AHEAD, len(ready) - 1)]
            _fetch(address_of(slots[soon]), SLOT_SIZE)
            _fetch(address_of(states[soon]), row_size + _CACHE_LINE)
            slot, state = slots[at], states[at]
            if slot.game != IDLE:
                answer = words_at(desks[slot.desk[state.seat]].moves)[slot.place]
                step(slot, state, rules, _checked(slot, outcomes[slot.game], state, answer, slot.fault))
            while slot.game != IDLE or upcoming < len(outcomes):
                if slot.game == IDLE:
                    clear_bytes(address_of(slot), SLOT_SIZE)
                    clear_bytes(address_of(state), row_size)
                    slot.game = upcoming
                    slot.log = logs[upcoming]
                    for seat in range(desk_of.shape[1]):
                        slot.stream[seat] = key_for(secrets[1 + seat], numbers[upcoming])
                        slot.desk[seat] = desk_of[upcoming, seat]
                        slot.inline[seat] = desks[slot.desk[seat]].inline
                    start(state, rules, key_for(secrets[0], deals[upcoming]))
                    upcoming += 1
                play_on(slot, state, rules, outcomes[slot.game])
                if state.legal:
                    seat = bits.natural(state.seat)
                    desk = desks[slot.desk[seat]]
                    slot.place, slot.fault = desk.waiting, 0
                    desk.waiting += 1
                    askers[slot.desk[seat], slot.place] = at
                    copy_bytes(desk.rows + slot.place * row_size, address_of(state), row_size)
                    _fetch(desk.rows + (slot.place + _AHEAD) * row_size, row_size)
                    words_at(desk.keys)[slot.place] = _stream_key(slot, seat)
                    break
                finish(slot, state, rules, outcomes[slot.game])
                for seat in range(desk_of.shape[1]):
                    desks[slot.desk[seat]].asked += slot.asked[seat]
                slot.game = IDLE
        return upcoming

    array = jit.array
    return jit.kernel(
        advance,
        *(array(game.state_dtype), array(SLOT), array(DESK), array(np.int32, 2), array(game.rules_dtype)),
        *(array(np.uint64, 2), array(np.int64), array(np.int64), array(np.int32, 2), array(OUTCOME)),
        *(array(np.int64), array(np.int32), types.int64),
        tag=game.stamp,
    )
