"""Imagines what a seat cannot see in 216: the others' help cards, the order of the pile, the dice to come."""

from sim.engine import bits
from sim.engine.chance import below, word
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import Record
from sim.games.dice216 import moves, piles
from sim.games.dice216.moves import HELP_CARDS


@compiled_apart
def imagine(state: Record, rules: Record, key: int) -> None:
    state.key = word(key, 0)
    piles.shuffle_objectives(state, rules)
    own = min(state.seat, state.players - 1)  # the house's row shows the solo player's hand
    for number in range(HELP_CARDS):
        state.hands[own, number] = state.hand[number]
        state.help_pile[number] = rules.help_copies[number] - state.hand[number] - state.discards[number]
    # Cards that were played in this round and shuffled back can have gone only to seats that drew later.
    drew_later = count_recycled(state, -1)
    for seat in range(state.players):
        if seat != own:
            deal_help(state, seat, state.help_counts[seat] - bits.has(drew_later, seat), word(key, 1))
    count_recycled(state, 1)
    for seat in range(state.players):
        if seat != own:
            deal_help(state, seat, bits.has(drew_later, seat) + 0, word(key, 2))


@compiled_apart
def count_recycled(state: Record, change: int) -> int:
    """Change the help pile by the cards that this round has played but the discards no longer hold.

    Returns a bit for each seat that drew a card after the last of them.
    """
    recycled, drew_later = 0, 0
    for number in range(HELP_CARDS):
        recycled -= state.discards[number]
    for index in range(state.events):
        recycled += moves.is_help(move_at(state, index))
    for index in range(state.events):
        move = move_at(state, index)
        if moves.is_help(move) and recycled > 0:
            state.help_pile[moves.help_number(move)] += change
            recycled -= 1
        elif moves.takes_help(move) and recycled <= 0:
            drew_later |= 1 << (state.history[index] & 7)
    return drew_later


@compilable
def move_at(state: Record, index: int) -> int:
    return (state.history[index] >> 3) & 63


@compiled_apart
def deal_help(state: Record, seat: int, cards: int, key: int) -> None:
    for card in range(cards):
        number = piles.take_help(state, below(word(key, seat << 16 | card), piles.help_pile_size(state)))
        state.hands[seat, number] += 1
