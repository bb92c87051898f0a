"""The compiled loop: it plays each game until a policy must be asked, then turns to the next game."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from sim.engine import bits
from sim.engine.chance import below, word
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.faults import FaultKind
from sim.engine.game import MOST_SEATS, Game, Record
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import (
    RAISED,
    address_of,
    bytes_at,
    call_decision,
    clear_bytes,
    copy_bytes,
    prefetch,
    record_reader,
    words_at,
)
from sim.engine.outcomes import OUTCOME, best_seats

IDLE = -1
_EXCEPTION, _ILLEGAL_MOVE = int(FaultKind.EXCEPTION), int(FaultKind.ILLEGAL_MOVE)

_CACHE_LINE = 64
_AHEAD = 16  # games: thousands wait, too many for the cache, so their memory is asked for early
_ROWS_AHEAD = 4

# What the engine knows about a seat, and about a game in play, beside its state.
_SEAT = np.dtype(
    [
        ("stream", np.uint64),
        ("inline", np.int64),  # the address of its compiled decision, or 0
        ("decisions", np.int32),  # moves that were not forced
        ("desk", np.uint32),
    ]
)
SLOT = np.dtype(
    [
        ("log", np.int64),  # the address at which its moves are logged, or 0
        ("game", np.int32),  # its place in the batch, or IDLE; see also `to_start`
        ("moves", np.uint32),
        ("forfeited", np.int32),  # a bit for each seat
        ("fault", np.int32),  # the kind of fault with which a policy has just answered, or 0
        ("seats", _SEAT, MOST_SEATS),  # only the players' are there: the state follows them
    ],
    align=True,
)
_SEAT_SIZE, _SLOT_HEAD = _SEAT.itemsize, SLOT.itemsize - MOST_SEATS * _SEAT.itemsize
_slot_at = record_reader(SLOT)

# A policy, as addresses: of its compiled decision, or else of its arrays and of the slots that wait for it.
DESK = np.dtype([(name, np.int64) for name in ("inline", "rows", "keys", "slots", "waiting", "asked")])

# An illegal answer of a policy.
REFUSAL = np.dtype([(name, np.int64) for name in ("game", "seat", "move", "legal")])


def to_start(games: np.ndarray) -> np.ndarray:
    """As a slot's `game`: it starts that game when it is next answered, whatever it holds."""
    return IDLE - 1 - games


@compilable
def state_offset(players: int) -> int:
    """Where a game's state begins, from the start of its slot."""
    return _SLOT_HEAD + players * _SEAT_SIZE


def slot_size(game: Game, players: int) -> int:
    """With the state, in whole cache lines."""
    size = max(SLOT.itemsize, state_offset(players) + game.state_dtype.itemsize)
    return -(-size // _CACHE_LINE) * _CACHE_LINE


@compilable
def _fetch(address: int, size: int) -> None:
    for offset in range(0, size, _CACHE_LINE):
        prefetch(address + offset)


@compilable
def key_for(secret: np.ndarray, index: int) -> int:
    return word(word(secret[0], index) ^ secret[1], 0)


@compilable
def winners_after_forfeits(winners: int, forfeited: int, scores: Any, seats: int, lower_wins: bool) -> int:
    """A seat that forfeited cannot win. If no winner is left, the best score among the others wins."""
    if winners & ~forfeited:
        return winners & ~forfeited
    return best_seats(scores, (1 << seats) - 1 & ~forfeited, lower_wins)


@compilable
def _stream_key(slot: Record, seat: int) -> int:
    return word(slot.seats[seat].stream, slot.seats[seat].decisions)


@compiled_apart
def _move_for_forfeit(slot: Record, outcome: Record, state: Record, move: int, fault: int) -> int:
    """Book the seat's first fault. Random moves finish its game."""
    seat = state.seat
    if not bits.has(slot.forfeited, seat):
        slot.forfeited |= 1 << seat
        outcome.fault[seat] = fault or (_EXCEPTION if move == RAISED else _ILLEGAL_MOVE)
        outcome.fault_at[seat] = slot.seats[seat].decisions - 1
    return bits.nth(state.legal, below(_stream_key(slot, seat), bits.count(state.legal)))


@compilable
def _is_legal(state: Record, move: int) -> bool:
    return bool(np.uint64(move) < 63) and bits.has(state.legal, move)


@functools.cache
def advance_kernel(game: Game) -> Callable[..., tuple[int, int, int]]:
    start, apply, score, winners = game.start, game.apply, game.score, game.winners
    rounds, ending, row_size = game.rounds, game.ending, game.row_dtype.itemsize
    state_at, lower_wins = record_reader(game.state_dtype), game.lower_wins

    @compilable
    def step(slot: Record, state: Record, rules: Record, move: int) -> None:
        if slot.log:
            bytes_at(slot.log)[slot.moves] = move
        slot.moves += 1
        apply(state, rules, move)

    @compilable
    def play_on(slot: Record, state: Record, rules: Record, outcome: Record) -> None:
        """To the game's end, or to a decision that must be put to a policy."""
        while state.legal:
            legal = state.legal
            move = bits.lowest(legal)
            if legal & (legal - 1):
                seat = bits.natural(state.seat)
                own = slot.seats[seat]
                own.decisions += 1
                if bits.has(slot.forfeited, seat):
                    move = -1
                elif own.inline:
                    move = call_decision(
                        own.inline, address_of(state), address_of(rules), _stream_key(slot, seat)
                    )
                else:
                    return
                if not _is_legal(state, move):
                    move = _move_for_forfeit(slot, outcome, state, move, 0)
            step(slot, state, rules, move)

    @compiled_apart
    def finish(slot: Record, state: Record, rules: Record, outcome: Record) -> None:
        for seat in range(state.seats):
            outcome.score[seat] = score(state, seat)
        won = winners(state, rules)
        outcome.winners = winners_after_forfeits(won, slot.forfeited, outcome.score, state.seats, lower_wins)
        outcome.rounds, outcome.ending, outcome.moves = rounds(state), ending(state), slot.moves

    for inner in (step, play_on, finish):
        inner.__qualname__ = f"{game.package}.{inner.__name__}"  # see `machine_code.renamed`

    def advance(
        desks: np.ndarray,
        all_rules: np.ndarray,
        secrets: np.ndarray,  # the deals' secret, then each seat's
        numbers: np.ndarray,  # each game's index in the run
        deals: np.ndarray,
        desk_of: np.ndarray,  # for each game and player
        outcomes: np.ndarray,
        logs: np.ndarray,  # for each game, the address at which its moves are logged, or 0
        own_log: int,  # where in its slot any other game is logged, or 0
        refusals: np.ndarray,
        ready: np.ndarray,  # the addresses of the slots that were just answered, or are idle
        answers: np.ndarray,  # one for each of them
        upcoming: int,
    ) -> tuple[int, int, int]:
        """Take in a policy's answers and play on.

        Returns the first game that has not started, the number of refusals, and the desk with the longest
        queue: asking only that one lets the others grow, and so saves messages.
        """
        rules, refused, players = all_rules[0], 0, desk_of.shape[1]
        offset = state_offset(players)
        for turn in range(len(ready)):
            last = len(ready) - 1
            _fetch(ready[np.uint32(min(turn + _AHEAD, last))], offset + row_size + _CACHE_LINE // 2)
            soon = _slot_at(ready[np.uint32(min(turn + _AHEAD // 2, last))])
            prefetch(soon.log + soon.moves if soon.log else address_of(soon))
            at = ready[np.uint32(turn)]
            slot, state = _slot_at(at), state_at(at + offset)
            if slot.game > IDLE:
                move = answers[np.uint32(turn)]
                if slot.fault or not _is_legal(state, move):
                    if not slot.fault:
                        refusal = refusals[refused]
                        refusal.game, refusal.seat = slot.game, state.seat
                        refusal.move, refusal.legal = move, state.legal
                        refused += 1
                    move = _move_for_forfeit(slot, outcomes[slot.game], state, move, slot.fault)
                    slot.fault = 0
                step(slot, state, rules, move)
            while slot.game != IDLE or upcoming < len(outcomes):
                if slot.game <= IDLE:
                    new = upcoming if slot.game == IDLE else IDLE - 1 - slot.game
                    upcoming += slot.game == IDLE
                    clear_bytes(at, offset + row_size)
                    slot.game, slot.log = new, logs[new] or (at + own_log if own_log else 0)
                    for seat in range(players):
                        own = slot.seats[seat]
                        own.stream = key_for(secrets[1 + seat], numbers[new])
                        own.desk, own.inline = desk_of[new, seat], desks[desk_of[new, seat]].inline
                    start(state, rules, key_for(secrets[0], deals[new]))
                outcome = outcomes[bits.natural(slot.game)]
                play_on(slot, state, rules, outcome)
                if state.legal:
                    seat = bits.natural(state.seat)
                    desk = desks[slot.seats[seat].desk]
                    place, row = desk.waiting, desk.rows + desk.waiting * row_size
                    desk.waiting = place + 1
                    words_at(desk.slots)[place] = at
                    words_at(desk.keys)[place] = _stream_key(slot, seat)
                    copy_bytes(row, at + offset, row_size)
                    _fetch(row + _ROWS_AHEAD * row_size, row_size)
                    prefetch(desk.slots + 8 * place + _CACHE_LINE)
                    prefetch(desk.keys + 8 * place + _CACHE_LINE)
                    break
                finish(slot, state, rules, outcome)
                for seat in range(players):
                    own = slot.seats[seat]
                    desks[own.desk].asked += (
                        outcome.fault_at[seat] + 1 if outcome.fault[seat] else own.decisions
                    )
                slot.game = IDLE
        longest = 0
        for index in range(len(desks)):
            if desks[index].waiting > desks[longest].waiting:
                longest = index
        return upcoming, refused, longest

    array = machine_code.array
    return machine_code.kernel(
        advance,
        *map(array, (DESK, game.rules_dtype)),
        *(array(np.uint64, 2), array(np.int64), array(np.int64), array(np.int32, 2), array(OUTCOME)),
        *(array(np.int64), types.int64, array(REFUSAL), array(np.int64), array(np.int64), types.int64),
        tag=game.stamp,
    )
