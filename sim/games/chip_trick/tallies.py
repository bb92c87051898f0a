"""What the balance lab counts in 12 Chip Trick. `sim.engine.tallies.recount` calls this."""

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import Record
from sim.engine.seats import seen_from
from sim.engine.tallies.table_tally import bar_for_seat, bar_for_table, for_seat, for_table, measures_after
from sim.engine.tallies.tally import Tally
from sim.games.chip_trick import chips
from sim.games.chip_trick.rules import has_house, total
from sim.games.chip_trick.state import HAND_SIZE, MOST_SEATS

MEASURES, _OWN = measures_after(
    *("tile", "hand_tile", "chip_tile", "order_tile", "total", "total_is", "bust"),
    *("all_bust", "tricks", "tricks_is", "house_at_goal"),
)
TILE, HAND_TILE, CHIP_TILE, ORDER_TILE, TOTAL, TOTAL_IS, BUST = _OWN[:7]
ALL_BUST, TRICKS, TRICKS_IS, HOUSE_AT_GOAL = _OWN[7:]

# Of the round in play: the move that ends it also deals the next.
NOTES = np.dtype(
    [
        ("hands", np.int64, MOST_SEATS),
        ("totals", np.int64, MOST_SEATS),
        ("first_leader", np.int64),
        ("tricks", np.int64),
    ]
)


@compilable
def goal(rules: Record) -> int:
    return rules.tiles_to_win + 0


@compilable
def before_move(tally: Tally, table: Record, notes: Record, state: Record, rules: Record, chip: int) -> None:
    if not state.events:
        notes.first_leader, notes.tricks = state.first_leader, 0
        for seat in range(state.seats):
            notes.hands[seat] = state.hands[seat]
    elif state.taking and bits.count(state.table) == 1:
        notes.tricks += 1
        if not state.hands[state.winner]:
            for seat in range(state.seats):
                notes.totals[seat] = total(state, seat) + chip * (seat == state.seat)


@compiled_apart
def after_round(tally: Tally, table: Record, notes: Record, state: Record, rules: Record) -> None:
    busts = 0
    for seat in range(table.seats):
        tile, points, hand, left = table.gains[seat], notes.totals[seat], 0, notes.hands[seat]
        for place in range(HAND_SIZE):
            chip = bits.lowest(left)
            left, hand = chips.without_chip(left, chip), chips.appended(hand, place, chip)
            if not bits.has(left, chip):  # a pair counts once
                for_seat(tally, table, CHIP_TILE, seat, chip, tile, 1)
        for_seat(tally, table, TILE, seat, 0, tile, 1)
        for_seat(tally, table, HAND_TILE, seat, hand, tile, 1)
        for_seat(tally, table, ORDER_TILE, seat, seen_from(notes.first_leader, seat, table.seats), tile, 1)
        for_seat(tally, table, TOTAL, seat, 0, points, 1)
        for_seat(tally, table, BUST, seat, 0, points > rules.limit, 1)
        bar_for_seat(tally, table, TOTAL_IS, seat, points, TOTAL)
        busts += points > rules.limit
    for_table(tally, table, ALL_BUST, 0, busts == table.seats, 1)
    for_table(tally, table, TRICKS, 0, notes.tricks, 1)
    bar_for_table(tally, table, TRICKS_IS, notes.tricks, TRICKS)


@compilable
def after_game(tally: Tally, table: Record, notes: Record, state: Record, rules: Record) -> None:
    if has_house(state):
        for_table(tally, table, HOUSE_AT_GOAL, 0, state.tiles[state.players] >= rules.tiles_to_win, 1)
