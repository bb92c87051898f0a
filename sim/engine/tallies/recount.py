"""Tallies what happens inside games, by stepping through their logged moves once more.

A game's module `tallies` adds measures of its own. It has `MEASURES`, made by `measures_after`; `NOTES`, the
dtype of what it remembers within a game; and the compilable `goal(rules)`, `before_move(tally, table, notes,
state, rules, move)`, `after_round(tally, table, notes, state, rules)` and `after_game` (alike).
`defaults.tallies` has each of them for a game that does not. docs/formats.md defines each measure.
"""

import functools
from collections.abc import Callable

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compiled_apart
from sim.engine.game import Game, Record
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import address_of, clear_bytes
from sim.engine.loop import key_for
from sim.engine.outcomes import OUTCOME, Games, best_seats, win_of
from sim.engine.play import secrets_of
from sim.engine.tallies.lost_leads import LOST_LEAD, note_lost_lead
from sim.engine.tallies.table_tally import (
    ALL,
    COMEBACK,
    EARLY_LEAD,
    GAMES,
    LEAD_CHANGES,
    LENGTH,
    LENGTH_IS,
    LUCK,
    MARGIN,
    MARGIN_IS,
    NO_STANDING,
    PAIR,
    SEAT_GAP,
    SEAT_WIN,
    SHARED,
    SPREAD,
    STANDING,
    TABLE,
    TOP_SCORE,
    WORST_WON,
    bar_for_table,
    for_seat,
    for_table,
    lead_of,
    standing_of,
    standing_step,
)
from sim.engine.tallies.tally import CELL, Tally, add, close_deal, gather

_NOBODY = -1


@compiled_apart
def _seat_table(table: Record, bots: np.ndarray, outcome: Record) -> None:
    table.distinct, table.leader, table.lead_changes = 0, _NOBODY, 0
    for seat in range(table.seats):
        table.bots[seat], table.wins[seat], table.scores[seat] = bots[seat], win_of(outcome, seat), 0
        is_new = seat < table.players
        for earlier in range(seat):
            is_new &= bots[earlier] != bots[seat]
        table.distinct |= is_new << seat


@compiled_apart
def _between_rounds(tally: Tally, table: Record, step: int, is_half_time: bool) -> None:
    winner_trails = False
    for seat in range(table.seats):
        winner_trails |= table.wins[seat] > 0 and lead_of(table, seat) < 0
        standing = standing_of(table, seat, step)
        if standing != NO_STANDING:
            for_seat(tally, table, STANDING, seat, standing, table.wins[seat], 1)
    if is_half_time:
        for_table(tally, table, COMEBACK, 0, winner_trails + 0, 1)


@compiled_apart
def _note_lead(table: Record) -> None:
    for seat in range(table.seats):
        if lead_of(table, seat) > 0:
            table.lead_changes += table.leader != _NOBODY and table.leader != seat
            table.leader = seat


@compiled_apart
def _count_ending(tally: Tally, table: Record, outcome: Record) -> None:
    everyone = (1 << table.seats) - 1
    best = bits.lowest(best_seats(table.scores, everyone, table.lower_wins > 0))
    top, margin = table.scores[best], max(0, lead_of(table, best))
    worst = best_seats(table.scores, everyone, table.lower_wins == 0)
    if worst != everyone and not outcome.winners & ~worst:
        add(tally, WORST_WON, ALL, 0, 1, 1)
    for_table(tally, table, GAMES, 0, 1, 1)
    for_table(tally, table, LENGTH, 0, outcome.rounds + 0, 1)
    for_table(tally, table, TOP_SCORE, 0, top, 1)
    for_table(tally, table, MARGIN, 0, margin, 1)
    for_table(tally, table, SHARED, 0, (bits.count(outcome.winners) > 1) + 0, 1)
    for_table(tally, table, LEAD_CHANGES, 0, table.lead_changes, 1)
    bar_for_table(tally, table, LENGTH_IS, outcome.rounds + 0, GAMES)
    bar_for_table(tally, table, MARGIN_IS, margin, GAMES)
    for seat in range(table.players):
        bot, win = table.bots[seat], table.wins[seat]
        add(tally, SEAT_WIN, bot, seat, win, 1)
        for other in range(table.players):
            if other != seat:
                pair, is_first = min(seat, other) * PAIR + max(seat, other), seat < other
                add(tally, SEAT_GAP, bot, pair, win if is_first else -win, is_first + 0)


@compiled_apart
def _count_luck(tally: Tally, outcomes: np.ndarray, first: int, stop: int, players: int) -> None:
    """How alike a seat fares in the seatings of one deal, whichever bot sits there."""
    alike = spread = 0
    for one in range(first, stop):
        for other in range(first, stop):
            product = one_total = other_total = 0
            for seat in range(players):
                product += win_of(outcomes[one], seat) * win_of(outcomes[other], seat)
                one_total += win_of(outcomes[one], seat)
                other_total += win_of(outcomes[other], seat)
            covariance = players * product - one_total * other_total
            spread += covariance * (one == other)
            alike += covariance * (one != other)
    add(tally, LUCK, ALL, 0, alike, spread * (stop - first - 1))
    add(tally, SPREAD, ALL, 0, spread, stop - first)


@functools.cache
def recount_kernel(game: Game) -> Callable[..., None]:
    own = game.module("tallies")
    start, apply, score, rounds = game.start, game.apply, game.score, game.rounds
    goal, before_move, after_round, after_game = own.goal, own.before_move, own.after_round, own.after_game
    row_size, notes_size = game.row_dtype.itemsize, own.NOTES.itemsize

    def recount(
        tally: Tally,
        tables: np.ndarray,
        all_notes: np.ndarray,
        states: np.ndarray,
        all_rules: np.ndarray,
        secret: np.ndarray,
        deals: np.ndarray,
        bots: np.ndarray,
        outcomes: np.ndarray,
        logs: np.ndarray,
        log_starts: np.ndarray,
        lost_leads: np.ndarray,
    ) -> None:
        table, notes, state, rules = tables[0], all_notes[0], states[0], all_rules[0]
        step, first_of_deal = standing_step(goal(rules)), 0
        for index in range(len(outcomes)):
            outcome = outcomes[index]
            clear_bytes(address_of(state), row_size)
            clear_bytes(address_of(notes), notes_size)
            start(state, rules, key_for(secret, deals[index]))
            table.seats, table.players = state.seats, state.players
            _seat_table(table, bots[index], outcome)
            for place in range(outcome.moves):
                move, current = logs[np.uint64(log_starts[index] + place)] + 0, rounds(state)
                before_move(tally, table, notes, state, rules, move)
                apply(state, rules, move)
                if state.legal and rounds(state) == current:
                    continue
                for seat in range(table.seats):
                    table.gains[seat] = score(state, seat) - table.scores[seat]
                    table.scores[seat] = score(state, seat)
                after_round(tally, table, notes, state, rules)
                _note_lead(table)
                if state.legal:
                    if current == 1 and table.leader != _NOBODY:
                        for_table(tally, table, EARLY_LEAD, 0, table.wins[table.leader], 1)
                    _between_rounds(tally, table, step, current == outcome.rounds // 2)
                    note_lost_lead(lost_leads[index], table, goal(rules) + 0, current + 0, place + 2)
            after_game(tally, table, notes, state, rules)
            _count_ending(tally, table, outcome)
            if index + 1 == len(outcomes) or deals[index + 1] != deals[index]:
                _count_luck(tally, outcomes, first_of_deal, index + 1, table.players)
                close_deal(tally)
                first_of_deal = index + 1

    array = machine_code.array
    return machine_code.kernel(
        recount,
        *map(array, (CELL, TABLE, own.NOTES, game.state_dtype, game.rules_dtype, np.uint64, np.int64)),
        *(array(np.int64, 2), array(OUTCOME), array(np.int8), array(np.int64), array(LOST_LEAD, 2)),
        tag=game.stamp,
    )


def recount_games(
    game: Game, rules: np.ndarray, seed: str, games: Games, logs: np.ndarray, log_starts: np.ndarray
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The tallies of whole deals, as columns, and a `LOST_LEAD` for each game and player.

    Each game's moves begin in `logs` at its `log_starts`.
    """
    own = game.module("tallies")
    scratch = [np.zeros(1, kind) for kind in (TABLE, own.NOTES, game.state_dtype)]
    scratch[0]["lower_wins"] = game.lower_wins
    deals, bots = (np.ascontiguousarray(column, np.int64) for column in (games.deals, games.bots))
    arguments = (*scratch, rules, secrets_of(seed)[0], deals, bots, games.outcomes, logs, log_starts)
    expected_cells = 512 * (len(np.unique(bots)) + 1)
    leads = np.zeros((len(deals), rules["players"].item()), LOST_LEAD)
    found = gather(lambda tally: recount_kernel(game)(tally, *arguments, leads), own.MEASURES, expected_cells)
    return found, leads
