"""Reads and sets the hidden parts of a game of 12 Chip Trick."""

import functools

from numba import types

from sim.engine.jit import machine_code
from sim.games import get_game
from sim.games.chip_trick import chips
from sim.games.chip_trick.rules import offer
from tests.games.tables import dealt

GAME = get_game("chip-trick")


def chip_set(values):
    return functools.reduce(chips.with_chip, values, 0)


def line(values):
    return sum(chip << 4 * place for place, chip in enumerate(values))


def hands_of(position):
    """The house's from the top of its stack down."""
    hands = [list(chips.ascending(hand)) for hand in position["hands"][: position["seats"]]]
    if position["players"] == 2:
        hands[2] = [
            chip
            for part in ("house_top", "house_under")
            for chip in chips.lined_up(position[part], 4)
            if chip
        ]
    return hands


def _offer(state, rules, seat):
    offer(state[0], rules[0], seat)


@functools.cache
def _offering():
    return machine_code.kernel(
        _offer, machine_code.array(GAME.state_dtype), machine_code.array(GAME.rules_dtype), types.int64
    )


def give_hands(position, hands):
    for seat, hand in enumerate(hands):
        position.state["hands"][0, seat] = chip_set(hand)
        position.state["reds"][0, seat] = sum(map(chips.is_red, hand))
        position.state["blues"][0, seat] = len(hand) - sum(map(chips.is_red, hand))
    if position["players"] == 2:
        position.state["house_top"] = line(hands[2])
    _offering()(position.state, position.rules, position["seat"])
    return position


def table(*hands, house=None, banked=(), tiles=(), leader=0, **options):
    """The start of a trick. `house` is its stack, from the top down."""
    position = dealt(GAME, len(hands), **options)
    for column in ("seat", "leader", "first_leader"):
        position.state[column] = leader
    position.state["banked"][0, : len(banked)] = [chip_set(own) for own in banked]
    position.state["tiles"][0, : len(tiles)] = tiles
    return give_hands(position, [*hands, house] if house else hands)
