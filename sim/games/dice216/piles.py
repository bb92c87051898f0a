"""The two piles of 216."""

from typing import Any

import numpy as np

from sim.engine import bits
from sim.engine.chance import below, word
from sim.engine.compilable import compilable, compiled_apart
from sim.engine.game import Record
from sim.games.dice216.moves import HELP_CARDS

_OBJECTIVES, _HELP = -2, -3  # their places in the deal's chance; the dice take the places from 0
_CARD_BITS = 10  # a depth ends in its card's number
_DRAWN = 2**31 - 1


@compilable
def shuffle_objectives(state: Record, rules: Record) -> None:
    """Each card in the pile gets a depth of its own, so a change to the deck moves no other card."""
    key = word(state.key, _OBJECTIVES)
    for card in range(rules.cards):
        depth = below(word(key, rules.identity[card]), 1 << 30 - _CARD_BITS) << _CARD_BITS | card
        state.depth[card] = depth if bits.has(state.pile[card >> 5], card & 31) else _DRAWN


@compilable
def fill_pile(state: Record, rules: Record) -> None:
    state.pile_size = rules.cards
    for first in range(0, rules.cards, 32):
        state.pile[first >> 5] = (1 << min(32, rules.cards - first)) - 1


@compiled_apart
def refill(state: Record, rules: Record, slot: int) -> None:
    """A slot stays empty once the pile is."""
    if not state.pile_size:
        state.filled &= ~(1 << slot)
        return
    top: Any = np.int32(_DRAWN)
    for card in range(rules.cards):
        top = min(top, state.depth[np.uint64(card)])  # an unsigned index lets this loop vectorise
    card = top & (1 << _CARD_BITS) - 1
    state.depth[card] = _DRAWN
    state.pile[card >> 5] ^= 1 << (card & 31)
    state.pile_size -= 1
    state.display[slot] = card
    state.filled |= 1 << slot


@compilable
def help_pile_size(state: Record) -> int:
    size = 0
    for number in range(HELP_CARDS):
        size += state.help_pile[number]
    return size


@compilable
def take_help(state: Record, place: int) -> int:
    """Remove the card at `place` from the help pile, and return its number."""
    number = 0
    while place >= state.help_pile[number]:
        place -= state.help_pile[number]
        number += 1
    state.help_pile[number] -= 1
    return number


@compiled_apart
def draw_help(state: Record, seat: int) -> None:
    """An empty pile is rebuilt from the discards. An even pick among its cards is as good as a shuffle."""
    size = help_pile_size(state)
    if not size:
        size = state.help_left
        for number in range(HELP_CARDS):
            state.help_pile[number], state.discards[number] = state.discards[number], 0
    number = take_help(state, below(word(word(state.key, _HELP), state.help_draws), size))
    state.help_draws += 1
    state.help_left -= 1
    state.hands[seat, number] += 1
    state.help_counts[seat] += 1


@compilable
def discard_help(state: Record, seat: int, number: int) -> None:
    state.hands[seat, number] -= 1
    state.help_counts[seat] -= 1
    state.discards[number] += 1
    state.help_left += 1
