"""In each round every seat rolls a hidden die, and in turn calls a total that nobody has called.

Whoever is nearest to the dice's total earns a point. The most points after the last round win.
"""

import numpy as np

from sim.engine.chance import below, word
from sim.engine.compilable import compilable
from sim.engine.game import Record, layouts

MOST_SEATS, MOST_ROUNDS, FACES = 3, 9, 6

ROW, STATE = layouts(
    row=[
        ("round", np.int8),
        ("die", np.int8),  # of the seat to move
        ("calls", np.int8, MOST_SEATS),  # in this round; 0 until the seat has called
        ("points", np.int8, MOST_SEATS),
    ],
    hidden=[
        ("dice", np.int8, MOST_SEATS),  # of this round
        ("rolls", np.int8, (MOST_ROUNDS, MOST_SEATS)),
    ],
)
RULES = np.dtype([(name, np.int8) for name in ("players", "seats", "rounds", "head_start")])


@compilable
def start(state: Record, rules: Record, key: int) -> None:
    state.players, state.seats = rules.players, rules.seats
    for earlier in range(rules.rounds):
        for seat in range(state.seats):
            state.rolls[earlier, seat] = 1 + below(word(key, 1 + earlier * MOST_SEATS + seat), FACES)
    state.points[state.seats - 1] = rules.head_start
    begin_round(state)
    offer(state, below(word(key, 0), state.seats))


@compilable
def begin_round(state: Record) -> None:
    for seat in range(state.seats):
        state.dice[seat], state.calls[seat] = state.rolls[state.round, seat], 0
    state.round += 1


@compilable
def offer(state: Record, seat: int) -> None:
    """Give the move to `seat`: any total that the dice can make, unless it has been called."""
    state.seat, state.die = seat, state.dice[seat]
    state.legal = (2 << FACES * state.seats) - (1 << state.seats)
    for other in range(state.seats):
        state.legal &= ~(1 << state.calls[other])


@compilable
def apply(state: Record, rules: Record, call: int) -> None:
    state.calls[state.seat] = call
    following = (state.seat + 1) % state.seats
    if not state.calls[following]:
        offer(state, following)
        return
    award_points(state)
    if state.round == rules.rounds:
        state.legal = 0
    else:
        begin_round(state)
        offer(state, state.seat)  # the last to call opens the next round


@compilable
def award_points(state: Record) -> None:
    total, nearest = 0, FACES * MOST_SEATS
    for seat in range(state.seats):
        total += state.dice[seat]
    for seat in range(state.seats):
        nearest = min(nearest, abs(state.calls[seat] - total))
    for seat in range(state.seats):
        state.points[seat] += abs(state.calls[seat] - total) == nearest


@compilable
def score(state: Record, seat: int) -> int:
    return state.points[seat]


@compilable
def winners(state: Record, rules: Record) -> int:
    best = seats = 0
    for seat in range(state.seats):
        best = max(best, state.points[seat])
    for seat in range(state.seats):
        seats |= (state.points[seat] == best) << seat
    return seats
