"""What the balance lab counts in 216. `sim.engine.tallies.recount` calls this."""

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import Record
from sim.engine.tallies.table_tally import GAMES, bar_for_table, for_seat, for_table, measures_after
from sim.engine.tallies.tally import Tally
from sim.games.dice216 import moves
from sim.games.dice216.moves import HELP_CARDS
from sim.games.dice216.rules import slots_met, target_passed

MEASURES, _OWN = measures_after(
    *("card_claim", "card_yield", "card_taken", "help_played", "help_gain"),
    *("turn_claim", "turn_points", "perfect", "bonus_help", "ended_by", "house_gap"),
)
CARD_CLAIM, CARD_YIELD, CARD_TAKEN, HELP_PLAYED, HELP_GAIN = _OWN[:5]
TURN_CLAIM, TURN_POINTS, PERFECT, BONUS_HELP, ENDED_BY, HOUSE_GAP = _OWN[5:]
ENDINGS = ("a score passes the target", "the pile runs out", "max_rounds is reached")
GAIN_UNIT = 12  # a gain is counted in twelfths of a point, for the help cards of one turn to share

# Of the turn in play.
NOTES = np.dtype([("played", np.int64, HELP_CARDS), ("helps", np.int64), ("met_without_help", np.int64)])


@compilable
def goal(rules: Record) -> int:
    return rules.target


@compiled_apart
def before_move(tally: Tally, table: Record, notes: Record, state: Record, rules: Record, move: int) -> None:
    if state.seat == state.players:
        for_table(tally, table, CARD_TAKEN, rules.objective[state.display[moves.slot_of(move)]], 0, 1)
    elif moves.is_help(move):
        if not notes.helps:
            notes.met_without_help = _best_met(state, rules)
        notes.helps += 1
        notes.played[moves.help_number(move)] += 1
    elif not moves.is_reroll(move):
        _end_turn(tally, table, notes, state, rules, move)


@compilable
def _best_met(state: Record, rules: Record) -> int:
    best, met = 0, slots_met(state, rules)
    for slot in range(rules.display):
        best = max(best, rules.points[state.display[slot]] * bits.has(met, slot))
    return best


@compilable
def _end_turn(tally: Tally, table: Record, notes: Record, state: Record, rules: Record, move: int) -> None:
    seat, claims, scored = state.seat + 0, moves.is_claim(move), 0
    for slot in range(rules.display):
        if bits.has(state.filled, slot):
            card, is_claimed = state.display[slot], claims and slot == moves.slot_of(move)
            objective, points = rules.objective[card], rules.points[card] * is_claimed
            for_seat(tally, table, CARD_CLAIM, seat, objective, is_claimed, 1)
            for_seat(tally, table, CARD_YIELD, seat, objective, points, 1)
            if is_claimed:
                scored = points
                for_table(tally, table, CARD_TAKEN, objective, 1, 1)
    is_perfect = claims and state.untouched
    bonus = rules.perfect_bonus * (is_perfect and not moves.takes_help(move))
    for_seat(tally, table, TURN_CLAIM, seat, 0, claims, 1)
    for_seat(tally, table, TURN_POINTS, seat, 0, scored + bonus, 1)
    for_seat(tally, table, PERFECT, seat, 0, is_perfect, 1)
    if is_perfect and state.help_left:
        for_seat(tally, table, BONUS_HELP, seat, 0, moves.takes_help(move), 1)
    for number in range(HELP_CARDS if notes.helps else 0):
        copies = notes.played[number]
        if copies:
            gain = (scored - notes.met_without_help) * GAIN_UNIT * copies // notes.helps
            for_seat(tally, table, HELP_PLAYED, seat, number, copies, copies)
            for_seat(tally, table, HELP_GAIN, seat, number, gain, copies)
            notes.played[number] = 0
    notes.helps = 0


@compiled_apart
def after_game(tally: Tally, table: Record, notes: Record, state: Record, rules: Record) -> None:
    for slot in range(rules.display):
        if bits.has(state.filled, slot):
            for_table(tally, table, CARD_TAKEN, rules.objective[state.display[slot]], 0, 1)
    for seat in range(table.players):
        for number in range(HELP_CARDS):
            if state.hands[seat, number]:
                for_seat(tally, table, HELP_PLAYED, seat, number, 0, state.hands[seat, number])
    bar_for_table(tally, table, ENDED_BY, 0 if target_passed(state, rules) else 1 + state.cut_short, GAMES)
    if table.seats > table.players:
        for_seat(tally, table, HOUSE_GAP, 0, 0, table.scores[0] - table.scores[1], 1)
