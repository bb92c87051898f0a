"""Bots that print what they work out, each with many constructs, since a compilation takes seconds."""
# ruff: noqa: B905, C416, E731, RUF005

import heapq
import itertools
import math
import statistics
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cache
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numba
import numpy as np

from sim.games import dice216
from sim.games.chip_trick import is_red


def generators(view, rng):
    legal, table, unseen = view.legal, view.table, view.unseen
    # Each draws only as often as Python does, which the last draw shows.
    print(any(rng.random() < 0.4 for _ in unseen), all(rng.randrange(chip) for chip in legal))
    print(
        next((rng.randrange(9) for chip in unseen if rng.random() < 0.5), -1),
        3 in (rng.randrange(5) for _ in legal),
    )
    print(max((rng.randrange(9) for _ in table), key=lambda _: rng.random(), default=rng.randrange(9)))
    for chip, drawn in ((chip, rng.randrange(9)) for chips in view.known for chip in chips):
        if drawn < 2:
            break
        print(chip)
    else:
        print("no break")
    print(min([rng.randrange(9) for _ in table], default=rng.randrange(9)))
    print(rng.random())
    print(
        sum(chip / 7 for chip in unseen if chip > 1) + sum([0.1] * len(legal), 1e9),
        sum(map(is_red, legal), 5),
    )
    print(tuple(place * chip for place, chip in enumerate(filter(is_red, unseen), start=2)))
    print([sum(other < chip for other in unseen) for chip in legal])
    print([half for chip in unseen if (half := chip // 2) > 2])
    # A generator reads its first iterable at once, and its other names when it runs.
    limit, source = 3, legal
    late = (chip for chip in source if chip > limit)
    limit, source = 6, legal[:1]
    print(list(late))
    chip = 99
    print([chip for chip in table for chip in range(chip % 3)], chip)
    joined = ()
    for chips in view.known:
        joined += chips
    print(joined, tuple(chip for chip in table) + legal, dict(zip(legal, unseen)))
    low, *middle = (chip + 1 for chip in legal)
    print(low, middle, (*table, 0), next(iter(table), None))
    return legal[0]


def keys(view, rng):
    legal, pool = view.legal, view.unseen + view.legal
    step = 2

    def distance(chip, *, to=7):
        return abs(chip - to) // step

    step = 3
    nearness = lambda chip: -distance(chip, to=len(view.history))
    print(min(pool, key=distance), max(pool, key=distance), best(legal, nearness), max(3, 9, 4, key=is_red))
    print(sorted(pool, key=distance), sorted(pool, key=distance, reverse=True))
    print(max(view.known, key=len), min(view.banked), max(view.history, key=attrgetter("chip"), default=None))
    pairs = [(is_red(chip), chip / 2) for chip in pool]
    pairs.sort(key=itemgetter(0), reverse=view.taking)
    print(pairs, max(pairs), max([chip for chip in legal if chip < 5] or legal))
    found = None
    for chip in view.table:
        if not found or chip % 4 == 0:
            found = chip
    leading = (-1, None)
    for chip in legal:
        leading = max(leading, (chip % 3, chip))
    print(leading, (1, legal[0]) > leading)
    is_beaten = view.table and legal[0] < max(view.table)
    print(not is_beaten, found in legal, view.house not in (1, 2))
    print(found, found == 8, view.house != 1, shadowing(legal), triangle(len(pool)), expected(legal, 2))
    print(f"{legal[0] / 7:{len(legal) + 4}.2f} {{{view.rules.all_bust!r}}}", str(legal), sep="|")
    print([(round(chip * 0.535, 2), (chip / 7) ** 3, chip**2, 2**-chip) for chip in legal])
    return legal[0]


def best(items, score):
    return max(items, key=score)


def shadowing(items):
    def max(chips):
        return len(chips)

    sum, list = 2, 3
    return max(items) * sum + list


def triangle(count):
    if count == 0:
        return 0
    return count + triangle(count - 1)


def expected(chips, depth):
    if depth == 0 or not chips:
        return 0
    return sum(chip + expected(chips[1:], depth - 1) for chip in chips) / len(chips)


def tables(view, rng):
    legal, pool = view.legal, view.unseen + view.legal
    scores = {chip % 5: chip / 3 for chip in pool}
    print(scores, max(scores, key=scores.get), scores.get(4), scores.get(9, -1.5), 2 in scores, len(scores))
    counts = {}
    for event in view.history:
        counts[event.seat, event.chip] = counts.get((event.seat, event.chip), 0) + 1
    for chip in legal:
        counts.pop((0, chip), 0)
    print(counts, [counts.get((1, chip), 0) for chip in pool])
    totals = [0] * 3
    for chip in pool:
        totals[chip % 3] += chip / 2
    print([total + 0.0 for total in totals])
    groups, reds = defaultdict(list), Counter(is_red(chip) for chip in pool)
    for chip in pool:
        groups[chip % 3].append(chip)
    print(list(groups.items()), reds[True], reds.most_common(1))
    thirds, places = [[] for _ in range(3)], {}
    for place, chip in enumerate(pool):
        thirds[chip % 3].append(chip)
        places.setdefault(is_red(chip), []).append(place)
    print(thirds, places.get(True, []))
    drawn = {rng.randrange(200) - 50 for _ in range(len(view.history))}
    print(list(drawn), [chip for chip in set(pool)], max(set(pool), key=is_red))
    missing = set(range(1, 13)) - set(pool)
    missing |= {1, legal[0]}
    missing.discard(12)
    print(sorted(missing), sum(1 for chip in missing if is_red(chip)), set(legal) <= missing)
    return legal[0]


class Mood(Enum):
    SAFE = 1
    BOLD = 2


class Rank(IntEnum):
    LOW = 3
    HIGH = 10


class Band(NamedTuple):
    low: int
    high: int = 12


@dataclass(frozen=True)
class Taste:
    fear: float = 2.5
    by_seat: tuple = (1, 0.5, 0.25, 0.125)
    band: Band = Band(4, 9)  # noqa: RUF009

    def scaled(self, number):
        return self.fear * number


TASTE = Taste(fear=1.5)
WEIGHTS = {"lowest": 4.5, "highest": 1.25}
SQUARES = {(seat, chip): seat * chip**2 for seat in range(4) for chip in range(1, 13)}
PLANS = {3: {"top": 9, "lows": [1, 2]}, 4: {"top": 10, "lows": [1, 2, 3]}}
BANDS = [Band(1, 3), Band(4, 9), Band(10)]
FAVOURITES = {12, 4, 20, 7}
DEBUG = False


def dread(view, taste=TASTE, *, mood=Mood.SAFE):
    fear = sum(taste.by_seat[seat] * len(chips) for seat, chips in enumerate(view.known))
    return taste.fear * fear if mood is Mood.SAFE else TASTE.scaled(taste.band.high)


@cache
def band_of(chip):
    return next(band for band in BANDS if band.low <= chip <= band.high)


def constants(view, rng, extra=2):
    if DEBUG:
        print(view, open("log"))  # noqa: PTH123, SIM115
    legal, plan = view.legal, PLANS[len(view.tiles)]
    print(dread(view), dread(view, Taste(0.5), mood=Mood.BOLD if view.taking else Mood.SAFE))
    print(WEIGHTS["lowest"], WEIGHTS[view.rules.all_bust], [SQUARES[view.leader, chip] for chip in legal])
    print(
        plan["top"],
        [chip for chip in plan["lows"] if chip in legal],
        band_of(legal[0]),
        Band(high=extra, low=1),
    )
    print([chip for chip in FAVOURITES if chip not in legal], legal[-1] > Rank.HIGH)
    return legal[0]


SUBSETS = [(0,), (1, 2), (0, 1, 2)]


def library(view, rng):
    dice, points = view.dice, [card.points for card in view.display]
    print([dice216.reroll(positions) for positions in SUBSETS], dice216.reroll([0, 2]), dice.count(dice[0]))
    place = rng.randrange(3)
    turned = dice[:place] + (6,) + dice[place + 1 :]
    print(turned, [dice216.meets(turned, card) for card in reversed(view.display)])
    faces = [(face,) if face > 2 else range(1, 3) for face in dice]
    print(list(itertools.product(*faces)), sum(a * b for a, b in itertools.product(dice, repeat=2)))
    print([each for each in itertools.combinations(points, place)])
    print(heapq.nlargest(2, points), float(statistics.mean(points)), math.comb(9, place), math.prod(dice))
    print(int(np.array(view.scores).sum()), max((card.points, card) for card in view.display))
    return view.legal[0]


def errors(view, rng):
    table, seen = view.table, {chip: 1 for chip in view.table}  # noqa: C420
    match rng.randrange(5):
        case 0:
            return max(chip for chip in table)
        case 1:
            return next(chip for chip in table if chip > 6)
        case 2:
            return seen[view.legal[0] + 1]
        case 3:
            return tuple(chip for chip in table)[1]
    first, *_ = table
    return 12 // (first - 3)


def in_numbas_dialect(view, rng):
    chips = numba.typed.List.empty_list(numba.int64)
    for chip in set(view.legal):
        chips.append(chip + IDENTITY.flat[1])
    with numba.objmode(now="float64"):
        now = time.time()
    return chips[0] if now else np.random.randint(3)


IDENTITY = np.eye(2, dtype=np.int64)
