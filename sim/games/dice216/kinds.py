"""The kinds of objective, and when dice meet them."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sim.games.dice216.dice import Dice

Faces = tuple[int, ...]


class Kind(NamedTuple):
    colour: str
    face_counts: tuple[int, ...]  # how many faces a card may list
    has_total: bool
    words: str
    is_met: Callable[[Dice, Faces, int], bool]  # ascending dice, faces, total


def _pair_and(dice: Dice, third_fits: Callable[[int, int], bool]) -> bool:
    low, middle, high = dice
    return (low == middle and third_fits(middle, high)) or (middle == high and third_fits(middle, low))


def _listed(dice: Dice, faces: Faces, _: int) -> bool:
    return any(tuple(sorted(faces[start : start + 3])) == dice for start in range(0, len(faces), 3))


# Rules records hold a kind's place in this table: add new kinds at the end.
KINDS = {
    "contains": Kind(
        "grey", (2, 3), False, "shows {faces}", lambda dice, faces, _: Counter(faces) <= Counter(dice)
    ),
    "pair": Kind("green", (0,), False, "a pair", lambda dice, *_: len(set(dice)) == 2),
    "triple": Kind("green", (0,), False, "a triple", lambda dice, *_: len(set(dice)) == 1),
    "pair_and_face": Kind(
        "green",
        (1,),
        False,
        "a pair and a {faces}",
        lambda dice, faces, _: _pair_and(dice, lambda _, third: third == faces[0]),
    ),
    "pair_and_opposite": Kind(
        "green",
        (0,),
        False,
        "a pair and its opposite",
        lambda dice, *_: _pair_and(dice, lambda pair, third: pair + third == 7),
    ),
    "excludes": Kind(
        "purple", (2, 3), False, "none of {faces}", lambda dice, faces, _: not set(dice) & set(faces)
    ),
    "sum_is": Kind("orange", (0,), True, "sum {total}", lambda dice, _, total: sum(dice) == total),
    "sum_at_least": Kind(
        "orange", (0,), True, "sum {total} or more", lambda dice, _, total: sum(dice) >= total
    ),
    "sum_at_most": Kind(
        "orange", (0,), True, "sum {total} or less", lambda dice, _, total: sum(dice) <= total
    ),
    "two_make_third": Kind(
        "orange", (0,), False, "two make the third", lambda dice, *_: dice[0] + dice[1] == dice[2]
    ),
    "straight": Kind(
        "orange", (0,), False, "a straight", lambda dice, *_: dice[0] + 2 == dice[1] + 1 == dice[2]
    ),
    "sum_with_face": Kind(
        "orange",
        (1,),
        True,
        "sum {total} with a {faces}",
        lambda dice, faces, total: sum(dice) == total and faces[0] in dice,
    ),
    "rolls": Kind("grey", tuple(range(3, 3 * 216 + 1, 3)), False, "one of the rolls {faces}", _listed),
}
KIND_NAMES = tuple(KINDS)
