"""Exact odds, counted over the 216 ordered rolls. In any dice, 0 is a die yet to be rolled."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compilable, memoised
from sim.engine.sequence import Items, sequence
from sim.games.dice216.dice import Dice, ascending, packed, roll_number, unpacked
from sim.games.dice216.moves import MOVES, Card, dice_after
from sim.games.dice216.view import View

if TYPE_CHECKING:
    from sim.games.dice216.decks.cards import Objective

_ALL_WAYS = 216
_FACE_BITS = 9  # of packed dice


class Outcome(NamedTuple):
    dice: Dice  # ascending
    chance: float


class Price(NamedTuple):
    """A card's odds, and what its deck pays for such odds."""

    ways: int  # of the 216 first rolls, those that meet it
    chance: float  # in a turn that aims at it, without help cards
    usual_points: float | None  # None in a deck with too few different odds to tell


def _tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    listed: list[int] = []
    spans, digits = np.zeros((1 << _FACE_BITS, 2), np.int16), np.zeros((1 << _FACE_BITS, 4), np.int64)
    for dice in combinations_with_replacement(range(7), 3):
        ways = Counter(ascending(*roll) for roll in product(*([die] if die else range(1, 7) for die in dice)))
        unit = _ALL_WAYS // ways.total()
        spans[packed(dice)] = len(listed), len(ways)
        listed += [packed(roll) | unit * ways[roll] << _FACE_BITS for roll in sorted(ways, key=roll_number)]
        places = [sum((ways[roll] >> place & 1) << roll_number(roll) for roll in ways) for place in range(3)]
        digits[packed(dice)] = *places, unit
    return np.array(listed, np.int32), spans, digits


# For packed dice, `_SPANS` has the start and length of their outcomes in `_LISTED`. An outcome comes about
# in 1 to 6 ways: `_DIGITS` has the rolls with each binary digit of that count set, then a way's 216ths.
_LISTED, _SPANS, _DIGITS = _tables()


@memoised
def _checked_faces(first: int, second: int, third: int) -> int:
    roll = ascending(int(first), int(second), int(third))
    if roll[0] < 0 or roll[2] > 6:
        raise ValueError("odds need faces from 1 to 6, or 0 for a die that is yet to be rolled")
    return packed(roll)


@compilable
def _checked(dice: Sequence[int]) -> int:
    """The dice, packed."""
    if len(dice) != 3:
        raise ValueError("odds need three dice: write 0 for each that is yet to be rolled")
    return _checked_faces(dice[0], dice[1], dice[2])


@memoised
def _ways(dice: int, rolls: int) -> int:
    """In 216ths, the chance that packed dice become one of the rolls."""
    ways = 0
    for place in range(3):
        ways += bits.count(rolls & int(_DIGITS[dice, place])) << place
    return ways * int(_DIGITS[dice, 3])


@compilable
def _outcome(first: int, index: int) -> Outcome:
    entry = int(_LISTED[first + index])
    return Outcome(unpacked(entry), (entry >> _FACE_BITS) / _ALL_WAYS)


@memoised
def _outcomes(dice: int) -> Items[Outcome]:
    return sequence(_outcome, int(_SPANS[dice, 0]) + 0, int(_SPANS[dice, 1]) + 0)


@memoised
def _chance_with_reroll(dice: int, rolls: int) -> float:
    total, first = 0, int(_SPANS[dice, 0])
    for index in range(first, first + int(_SPANS[dice, 1])):
        entry, best = int(_LISTED[index]), 0
        low, middle, high = unpacked(entry)
        for kept in range(8):
            after = ascending(low * (kept & 1), middle * (kept >> 1 & 1), high * (kept >> 2))
            best = max(best, _ways(packed(after), rolls))
        total += (entry >> _FACE_BITS) * best
    return total / _ALL_WAYS**2


@compilable
def outcomes(dice: Sequence[int]) -> Items[Outcome]:
    """What the dice can become, with the chances. Those of (0, 0, 0) match the bits of `Card.rolls`."""
    return _outcomes(_checked(dice))


@compilable
def chance_to_meet(dice: Sequence[int], card: Card) -> float:
    """The chance that the dice meet a card once their zeros are rolled."""
    return _ways(_checked(dice), card.rolls) / _ALL_WAYS


@compilable
def chance_with_reroll(dice: Sequence[int], card: Card) -> float:
    """Like `chance_to_meet`, but with the free reroll still to come, and aimed at this card."""
    return _chance_with_reroll(_checked(dice), card.rolls)


@compilable
def chance_in_turn(card: Card) -> float:
    """The chance to meet a card in a turn that aims at it, without help cards."""
    return _chance_with_reroll(0, card.rolls)


@compilable
def reroll_value(view: View, move: int) -> float:
    """The points to expect from a reroll or a help card, if the best card then met is claimed. No bonus."""
    if not 0 <= move < MOVES:
        raise ValueError("reroll_value() needs a move, such as one of view.legal")
    dice, display, total = packed(dice_after(view.dice, move)), view.display, 0
    for card in display:
        rolls = card.rolls
        for other in display:
            if other.points > card.points or (other.points == card.points and other.slot < card.slot):
                rolls &= ~other.rolls
        total += card.points * _ways(dice, rolls)
    return total / _ALL_WAYS


def prices(cards: Sequence["Objective"]) -> list[Price]:
    """The usual points are the least-squares line of all copies' points on the logarithm of their chance."""
    chances = [_chance_with_reroll(0, card.rolls) for card in cards]
    usual: list[float | None] = [None] * len(cards)
    if len(set(chances)) > 2:  # a line passes through any two
        ease, weights = np.log(chances), np.sqrt([card.copies for card in cards])
        usual = np.polyval(np.polyfit(ease, [card.points for card in cards], 1, w=weights), ease).tolist()
    return list(map(Price, [_ways(0, card.rolls) for card in cards], chances, usual))
