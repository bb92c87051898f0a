"""The rules of 216. docs/216.md gives them in words."""

from sim.engine import bits
from sim.engine.chance import below, rest, word
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import MOST_SEATS, Record
from sim.games.dice216 import moves, piles
from sim.games.dice216.dice import Dice, ascending, face, packed, roll_number, unpacked
from sim.games.dice216.moves import ALL_DICE, HELP_CARDS, PASS
from sim.games.dice216.state import MOST_EVENTS

_FIRST_ROLL, _FREE_REROLL = 0, 1  # then one for each help card that rolls
PILE_RAN_OUT, CUT_SHORT = 1, 2


@compiled_apart
def start(state: Record, rules: Record, key: int) -> None:
    state.key, state.players, state.seats = key, rules.players, rules.seats
    state.help_draws, state.cut_short, state.round = 0, False, 1
    piles.fill_pile(state, rules)
    piles.shuffle_objectives(state, rules)
    for slot in range(rules.display):
        piles.refill(state, rules, slot)
    for number in range(HELP_CARDS):
        state.help_pile[number] = rules.help_copies[number]
        state.help_left += rules.help_copies[number]
        for seat in range(MOST_SEATS):
            state.hands[seat, number] = 0
    for _ in range(rules.starting_help):
        for seat in range(rules.players):
            piles.draw_help(state, seat)
    begin_turn(state, 0)
    offer(state, rules)


@compilable
def rolled(state: Record, roll: int) -> Dice:
    """What each die would show at this roll of this turn, whichever of them are rolled."""
    luck = word(state.key, (state.round * MOST_SEATS + state.seat) << 16 | roll)
    return 1 + below(luck, 6), 1 + below(rest(luck, 6), 6), 1 + below(rest(luck, 36), 6)


@compilable
def begin_turn(state: Record, seat: int) -> None:
    state.seat, state.untouched, state.rolls = seat, True, 0
    first, second, third = rolled(state, _FIRST_ROLL)
    state.dice = packed(ascending(first, second, third))


@compilable
def slots_met(state: Record, rules: Record) -> int:
    roll, met = roll_number(unpacked(state.dice)), 0
    for slot in range(rules.display):
        met |= bits.has(rules.rolls[bits.natural(state.display[slot])], roll) << slot
    return met & state.filled


@compilable
def offer(state: Record, rules: Record) -> None:
    """List the player's moves. One who can claim may not pass."""
    met = slots_met(state, rules)
    legal = met << moves.FIRST_CLAIM | (met == 0) << PASS
    if state.untouched:
        legal |= (2**7 - 1) << moves.FIRST_REROLL
        if state.help_left:
            legal |= met << moves.FIRST_CLAIM_FOR_HELP
    # The row shows the mover's hand alone, so it changes only where someone holds a card or just did.
    if state.help_counts[bits.natural(state.seat)] or state.legal >> moves.FIRST_HELP:
        legal |= show_hand(state)
    state.legal = legal


@compiled_apart
def show_hand(state: Record) -> int:
    """Returns the moves that play its cards."""
    legal = 0
    for number in range(HELP_CARDS):
        state.hand[number] = state.hands[bits.natural(state.seat), number]
        dice = 1 if number == moves.REROLL_ALL else ALL_DICE
        legal |= (state.hand[number] > 0) * dice << moves.FIRST_HELP + 3 * number
    return legal


@compiled_apart
def offer_house(state: Record, rules: Record) -> None:
    """The house takes the card with the most points, and of equal ones the lowest slot."""
    best, most = 0, -1
    for slot in range(rules.display):
        if bits.has(state.filled, slot) and rules.points[state.display[slot]] > most:
            best, most = slot, rules.points[state.display[slot]]
    state.seat, state.untouched, state.dice = state.players, False, 0
    state.legal = 1 << moves.FIRST_CLAIM + best


@compilable
def note(state: Record, move: int, points: int) -> None:
    """Add to the round's history, which keeps its latest events."""
    if state.events == MOST_EVENTS:
        forget_first_event(state)
    state.history[bits.natural(state.events)] = event(state.seat, move, state.dice, points)
    state.events += 1


@compiled_apart
def forget_first_event(state: Record) -> None:
    for index in range(1, MOST_EVENTS):
        state.history[index - 1] = state.history[index]
    state.events -= 1


@compilable
def event(seat: int, move: int, dice: int, points: int) -> int:
    return seat | move << 3 | dice << 9 | points << 18


@compiled_apart
def apply(state: Record, rules: Record, move: int) -> None:
    if move >= moves.FIRST_REROLL:
        note(state, move, 0)
        change_dice(state, move)
    else:
        note(state, move, claim(state, rules, move) if move != PASS else 0)
        if state.seats > state.players:
            if house_acts(state, rules, move):
                offer_house(state, rules)
                return
            following = 0
        else:
            following = state.seat + 1 if state.seat + 1 < state.seats else 0
        if following == 0 and not begin_round(state, rules):
            state.legal = 0
            return
        begin_turn(state, following)
    offer(state, rules)


@compilable
def change_dice(state: Record, move: int) -> None:
    """The free reroll, or a help card, which gives up the free reroll."""
    roll = _FREE_REROLL
    if moves.is_help(move):
        piles.discard_help(state, state.seat, moves.help_number(move))
        state.rolls += moves.help_number(move) >= moves.REROLL_ONE
        roll += state.rolls
    fresh = rolled(state, roll)
    first = moves.face_after(face(state.dice, 0), 0, move) or fresh[0]
    second = moves.face_after(face(state.dice, 1), 1, move) or fresh[1]
    third = moves.face_after(face(state.dice, 2), 2, move) or fresh[2]
    state.dice, state.untouched = packed(ascending(first, second, third)), False


@compilable
def claim(state: Record, rules: Record, move: int) -> int:
    """Returns the points scored. A claim on untouched dice is perfect: bonus points, or a help card."""
    slot = moves.slot_of(move)
    points = rules.points[state.display[slot]] + 0
    if moves.takes_help(move):
        piles.draw_help(state, state.seat)
    elif state.untouched:
        points += rules.perfect_bonus
    state.scores[state.seat] += points
    piles.refill(state, rules, slot)
    return points


@compilable
def house_acts(state: Record, rules: Record, move: int) -> bool:
    """In solo the house takes one card after a claim and two after a pass, unless the game is decided."""
    if state.seat == state.players:
        state.house_takes -= 1
    else:
        state.house_takes = 2 if move == PASS else 1
    return state.house_takes > 0 and state.filled != 0 and not target_passed(state, rules)


@compilable
def top_score(state: Record) -> int:
    top = 0
    for seat in range(state.seats):
        top = max(top, state.scores[seat])
    return top


@compilable
def target_passed(state: Record, rules: Record) -> bool:
    """In solo it is enough to reach the target."""
    return top_score(state) + (state.seats > state.players) > rules.target


@compilable
def begin_round(state: Record, rules: Record) -> bool:
    """False where the game is over."""
    if target_passed(state, rules) or not state.pile_size:
        return False
    if state.round == rules.max_rounds:
        state.cut_short = True
        return False
    state.round += 1
    state.events, state.house_takes = 0, 0
    return True


@compilable
def winners(state: Record, rules: Record) -> int:
    if state.seats > state.players:
        return 1 if state.scores[0] > state.scores[1] else 2  # a tie is the house's win
    top, seats = top_score(state), 0
    for seat in range(state.seats):
        seats |= (state.scores[seat] == top) << seat
    return seats


@compilable
def score(state: Record, seat: int) -> int:
    return state.scores[seat]


@compilable
def ending(state: Record) -> int:
    return (state.pile_size == 0) * PILE_RAN_OUT | state.cut_short * CUT_SHORT
