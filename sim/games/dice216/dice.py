"""Three dice, always ascending, and the 56 rolls that they can show."""

from itertools import combinations_with_replacement
from math import comb
from typing import TypeAlias

from sim.engine.compilable import compilable

Dice: TypeAlias = tuple[int, int, int]

# A byte for each face: how many ascending pairs, and how many ascending rolls, stay below it.
_BELOW_MIDDLE = sum(comb(face, 2) << 8 * face for face in range(1, 7))
_BELOW_HIGH = sum(comb(face + 1, 3) << 8 * face for face in range(1, 7))


@compilable
def ascending(first: int, second: int, third: int) -> Dice:
    low, high = min(first, min(second, third)), max(first, max(second, third))
    return low, first + second + third - low - high, high


@compilable
def roll_number(dice: Dice) -> int:
    """Numbers the ascending rolls from 0 to 55, so that a card's rolls fit in the bits of one integer."""
    low, middle, high = dice
    return low - 1 + (_BELOW_MIDDLE >> 8 * middle & 255) + (_BELOW_HIGH >> 8 * high & 255)


@compilable
def packed(dice: Dice) -> int:
    return dice[0] | dice[1] << 3 | dice[2] << 6


@compilable
def face(faces: int, index: int) -> int:
    """Of packed faces."""
    return (faces >> 3 * index) & 7


@compilable
def unpacked(faces: int) -> Dice:
    return face(faces, 0), face(faces, 1), face(faces, 2)


ROLLS: list[Dice] = sorted(combinations_with_replacement(range(1, 7), 3), key=roll_number)
