"""The kinds of objective, and when dice meet them."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sim.games.dice216.dice import Dice

Faces = tuple[int, ...]


class Kind(NamedTuple):
    colour: str
    words: str
    is_met: Callable[[Dice, Faces, int], bool]  # ascending dice, faces, total
    face_counts: tuple[int, ...] = (0,)  # how many faces a card may list
    has_total: bool = False


def _pair_and_face(dice: Dice, faces: Faces, _: int) -> bool:
    return sorted((dice[1], dice[1], faces[0])) == list(dice)  # the middle die is one of any pair


def _pair_and_opposite(dice: Dice, _: Faces, total: int) -> bool:
    return _pair_and_face(dice, (7 - dice[1],), total)


def _sum_with_face(dice: Dice, faces: Faces, total: int) -> bool:
    return sum(dice) == total and faces[0] in dice


def _listed(dice: Dice, faces: Faces, _: int) -> bool:
    return any(tuple(sorted(faces[start : start + 3])) == dice for start in range(0, len(faces), 3))


# Rules records hold a kind's place in this table: add new kinds at the end.
KINDS = {
    "contains": Kind("grey", "shows {faces}", lambda dice, faces, _: Counter(faces) <= Counter(dice), (2, 3)),
    "pair": Kind("green", "a pair", lambda dice, *_: len(set(dice)) == 2),
    "triple": Kind("green", "a triple", lambda dice, *_: len(set(dice)) == 1),
    "pair_and_face": Kind("green", "a pair and a {faces}", _pair_and_face, (1,)),
    "pair_and_opposite": Kind("green", "a pair and its opposite", _pair_and_opposite),
    "excludes": Kind("purple", "none of {faces}", lambda dice, faces, _: not set(dice) & set(faces), (2, 3)),
    "sum_is": Kind("orange", "sum {total}", lambda dice, _, total: sum(dice) == total, has_total=True),
    "sum_at_least": Kind(
        "orange", "sum {total} or more", lambda dice, _, total: sum(dice) >= total, has_total=True
    ),
    "sum_at_most": Kind(
        "orange", "sum {total} or less", lambda dice, _, total: sum(dice) <= total, has_total=True
    ),
    "two_make_third": Kind("orange", "two make the third", lambda dice, *_: dice[0] + dice[1] == dice[2]),
    "straight": Kind("orange", "a straight", lambda dice, *_: dice[0] + 2 == dice[1] + 1 == dice[2]),
    "sum_with_face": Kind("orange", "sum {total} with a {faces}", _sum_with_face, (1,), has_total=True),
    "rolls": Kind("grey", "one of the rolls {faces}", _listed, tuple(range(3, 3 * 216 + 1, 3))),
}
KIND_NAMES = tuple(KINDS)
