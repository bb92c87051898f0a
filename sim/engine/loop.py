"""The compiled loop: it plays each game until a policy must be asked, then turns to the next game."""

import functools
from collections.abc import Callable

import numpy as np
from numba import types

from sim.engine import bits, jit
from sim.engine.chance import below, word
from sim.engine.compilable import compilable
from sim.engine.faults import FaultKind
from sim.engine.game import MOST_SEATS, Game, Record
from sim.engine.intrinsics import RAISED, address_of, call_decision, clear_bytes, copy_bytes, words_at
from sim.engine.outcomes import OUTCOME

IDLE = -1
_EXCEPTION, _ILLEGAL_MOVE = int(FaultKind.EXCEPTION), int(FaultKind.ILLEGAL_MOVE)

# What the engine knows about a game in play, beside its state.
SLOT = np.dtype(
    [
        ("game", np.int64),  # its place in the batch, or IDLE
        ("place", np.int32),  # its row among those put to the policy that it waits for
        ("fault", np.int32),  # the kind of fault with which that policy answered, or 0
        ("forfeited", np.int32),  # a bit for each seat
        ("moves", np.int32),
        ("stream", np.uint64, MOST_SEATS),
        ("decisions", np.int32, MOST_SEATS),
    ],
    align=True,
)

# A policy, as addresses: of its compiled decision, or else of its arrays.
DESK = np.dtype([(name, np.int64) for name in ("inline", "rows", "keys", "moves", "waiting", "asked")])


@compilable
def _key(secret: np.ndarray, index: int) -> int:
    return word(word(secret[0], index) ^ secret[1], 0)


@compilable
def _forfeit(slot: Record, outcome: Record, seat: int, kind: int) -> None:
    slot.forfeited |= 1 << seat
    outcome.fault[seat] = kind
    outcome.fault_at[seat] = slot.decisions[seat] - 1


@compilable
def _winners_after_forfeits(winners: int, forfeited: int, outcome: Record, seats: int) -> int:
    """A seat that forfeited cannot win. If no winner is left, the best score among the others wins."""
    if winners & ~forfeited:
        return winners & ~forfeited
    best, winners = -1, 0
    for seat in range(seats):
        if not bits.has(forfeited, seat) and outcome.score[seat] >= best:
            winners = (winners if outcome.score[seat] == best else 0) | 1 << seat
            best = outcome.score[seat]
    return winners


@functools.cache
def advance_kernel(game: Game) -> Callable[..., int]:
    start, apply, score, winners = game.start, game.apply, game.score, game.winners
    rounds, ending, row_size = game.rounds, game.ending, game.row_dtype.itemsize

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
        logs: np.ndarray,  # takes every move of the first games
        upcoming: int,
    ) -> int:
        """Take in the policies' answers and play on. Returns the first game that has not started."""
        rules = all_rules[0]
        for at in range(len(slots)):
            slot, state = slots[at], states[at]
            answered = slot.game != IDLE
            while answered or upcoming < len(outcomes):
                if not answered:
                    clear_bytes(address_of(slot), SLOT_SIZE)
                    clear_bytes(address_of(state), row_size)
                    slot.game = upcoming
                    upcoming += 1
                    start(state, rules, _key(secrets[0], deals[slot.game]))
                    for seat in range(state.players):
                        slot.stream[seat] = _key(secrets[1 + seat], numbers[slot.game])
                index = slot.game
                outcome = outcomes[index]
                while state.legal:
                    legal, seat = state.legal, state.seat
                    if legal & (legal - 1) == 0:
                        move = bits.lowest(legal)
                    else:
                        desk = desks[desk_of[index, seat]]
                        slot.decisions[seat] += not answered
                        key = word(slot.stream[seat], slot.decisions[seat])
                        move, fault = -1, 0
                        if answered:
                            move, fault, answered = words_at(desk.moves)[slot.place], slot.fault, False
                        elif bits.has(slot.forfeited, seat):
                            pass
                        elif desk.inline:
                            desk.asked += 1
                            move = call_decision(desk.inline, address_of(state), address_of(rules), key)
                        else:
                            slot.place, slot.fault = desk.waiting, 0
                            desk.waiting += 1
                            askers[desk_of[index, seat], slot.place] = at
                            copy_bytes(desk.rows + slot.place * row_size, address_of(state), row_size)
                            words_at(desk.keys)[slot.place] = key
                            break
                        if fault or np.uint64(move) > 62 or not bits.has(legal, move):
                            if not bits.has(slot.forfeited, seat):
                                kind = _EXCEPTION if move == RAISED else _ILLEGAL_MOVE
                                _forfeit(slot, outcome, seat, fault or kind)
                            move = bits.nth(legal, below(key, bits.count(legal)))
                    if index < len(logs):
                        logs[index, slot.moves] = move
                    slot.moves += 1
                    apply(state, rules, move)
                if state.legal:
                    break
                for seat in range(state.seats):
                    outcome.score[seat] = score(state, seat)
                outcome.winners = _winners_after_forfeits(
                    winners(state, rules), slot.forfeited, outcome, state.seats
                )
                outcome.rounds, outcome.ending, outcome.moves = rounds(state), ending(state), slot.moves
                slot.game = IDLE
        return upcoming

    array = jit.array
    return jit.kernel(
        advance,
        *(array(game.state_dtype), array(SLOT), array(DESK), array(np.int32, 2), array(game.rules_dtype)),
        *(array(np.uint64, 2), array(np.int64), array(np.int64), array(np.int32, 2), array(OUTCOME)),
        *(array(np.int8, 2), types.int64),
        tag=game.name,
    )


SLOT_SIZE = SLOT.itemsize
