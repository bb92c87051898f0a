"""The sets of rules that a search may try: a list of values for each rule that may change."""

import itertools
import math
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sim.engine.game import Game
from sim.engine.options import GameOptions, rule_name
from sim.engine.rule_fields import Rule, rules_of
from sim.errors import InvalidOptionError, Option, unknown
from sim.studies.rule_search.request import ANY

Point = tuple[int, ...]  # for each axis, a place among its values
_MOST_VALUES = 1000
_SMALL = 10  # a number up to this may go from its least to this, unless the user says otherwise
_RANGE = re.compile(r"(-?\d{1,9})\s*(?:[-\u2013]|\.\.|to)\s*(-?\d{1,9})")


class Axis(NamedTuple):
    name: str
    values: Sequence[Any]
    is_ordered: bool
    present: int | None  # the place of the value that the rule has now


class Space:
    def __init__(self, game: Game, present: GameOptions, vary: Mapping[str, Sequence[Any]]) -> None:
        self._game, self._present, rules = game, present, rules_of(game)
        wanted = {rule_name(name): values for name, values in vary.items()} or {
            name: [ANY]
            for name, rule in rules.items()
            if rule.takes != "file" and name not in game.fixed_rules
        }
        if not wanted:
            raise InvalidOptionError(f"{game.title} has no rule that could change. Give it an option first.")
        for name in wanted.keys() - rules.keys():
            raise unknown("rule to vary", name[:80], rules)
        self.axes = [self._axis(rules[name], values) for name, values in wanted.items()]

    def _axis(self, rule: Rule, given: Sequence[Any]) -> Axis:
        now, typed = getattr(self._present, rule.name), list[Any]()
        for each in given:
            if str(each).strip().lower() == ANY:
                typed += _usual_values(rule, now)
            elif rule.takes == "number" and (ends := _RANGE.fullmatch(str(each).strip())):
                low, high = sorted(map(int, ends.groups()))
                self._read(rule.name, low), self._read(rule.name, high)
                typed += _evenly(range(low, high + 1), _MOST_VALUES)
            else:
                typed.append(self._read(rule.name, each))
        if rule.takes == "choice":
            typed = [self._read(rule.name, each) for each in typed]
        values = sorted(set(typed)) if rule.takes == "number" else list(dict.fromkeys(typed))
        return Axis(rule.name, values, rule.takes == "number", values.index(now) if now in values else None)

    def _read(self, name: str, value: Any) -> Any:
        return getattr(self._game.options.parse({name: value}), name)

    @property
    def size(self) -> int:
        return math.prod(len(axis.values) for axis in self.axes)

    def options(self, point: Point, players: int) -> GameOptions | None:
        """None where the game refuses these rules together."""
        chosen = {axis.name: axis.values[place] for axis, place in zip(self.axes, point, strict=True)}
        try:
            options = self._game.options.parse(dict(self._present) | chosen)
            options.record(players)
        except InvalidOptionError:
            return None
        return options

    def change(self, point: Point) -> float:
        """Each rule that changes counts 1, and a number a little more the further it moves."""
        moved = [(axis, place) for axis, place in zip(self.axes, point, strict=True) if place != axis.present]
        far = [
            abs(place - (axis.present or 0)) / len(axis.values) for axis, place in moved if axis.is_ordered
        ]
        return len(moved) + sum(far) / 2

    def coarse(self, most: int, seed: str) -> tuple[list[Point], list[int]]:
        """Up to `most` points that cover the space, and the steps between them along each axis."""
        counts = [len(axis.values) for axis in self.axes]
        while math.prod(counts) > most:
            thinnable = [at for at, axis in enumerate(self.axes) if axis.is_ordered and counts[at] > 3]
            if not thinnable:
                break
            counts[max(thinnable, key=counts.__getitem__)] -= 1
        places = [_places(axis, count) for axis, count in zip(self.axes, counts, strict=True)]
        if math.prod(counts) <= most:
            points = list(itertools.product(*places))
        else:
            lot = random.Random(seed)
            points = list(dict.fromkeys(tuple(map(lot.choice, places)) for _ in range(most)))
        return points, [
            math.ceil(len(axis.values) / count) for axis, count in zip(self.axes, counts, strict=True)
        ]

    def near(self, point: Point, steps: Sequence[int]) -> Iterator[Point]:
        """One number moved by its step, or one rule put back as it is now."""
        for at, (axis, step) in enumerate(zip(self.axes, steps, strict=True)):
            moved = [point[at] - step, point[at] + step] if axis.is_ordered else []
            for place in (*moved, axis.present):
                if place is not None and 0 <= place < len(axis.values):
                    yield (*point[:at], place, *point[at + 1 :])


def _usual_values(rule: Rule, now: Any) -> Sequence[Any]:
    if rule.takes == "choice":
        return rule.choices
    if rule.takes == "file" or not isinstance(now, int):
        raise InvalidOptionError(Option("vary"), f" {rule.name} cannot be {ANY!r}. List the values to try.")
    low, high = (0, _SMALL) if abs(now) <= _SMALL else sorted((now // 3, 2 * now))
    least, most = (default if end is None else end for end, default in ((rule.least, low), (rule.most, high)))
    return [now, *_evenly(range(max(low, least), min(high, most) + 1), _MOST_VALUES)]


def _evenly(values: range, count: int) -> list[int]:
    if len(values) <= count:
        return list(values)
    return [values[round(step * (len(values) - 1) / (count - 1))] for step in range(count)]


def _places(axis: Axis, count: int) -> list[int]:
    """The present value takes the place of the nearest one, unless that is an end of the range."""
    places = _evenly(range(len(axis.values)), count)
    if (present := axis.present) is not None and present not in places:
        places[min(range(1, count - 1), key=lambda at: abs(places[at] - present))] = present
    return places
