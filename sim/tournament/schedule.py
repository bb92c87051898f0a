"""The endless sequence of deals that a run is a prefix of. docs/architecture.md explains its balance."""

import bisect
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sim.engine.chance import secret, word, words
from sim.errors import StoreError
from sim.store.manifest import Manifest, ScheduleSpec
from sim.tournament.lineups import (
    Seating,
    balanced_lineups,
    circular_orders,
    cyclic_lineups,
    lineups_with_copies,
    rotations,
    shuffled,
)

_MOST_PROCESSES = 64  # that a pod should need: one for each bot and seat
_MOST_DEALS_PER_BOT = 1024  # in one pass of a large field, in version 1
_FIRST_PASSES, _LATER_PASSES = (1, 8, 64, 256), 512  # their rounds, in version 2
_VERSIONS = (1, 2)


class Seatings(NamedTuple):
    """A row for each game of some deals."""

    numbers: np.ndarray
    deals: np.ndarray
    bots: np.ndarray  # for each game and player


class Stretch(NamedTuple):
    """Deals that need only these bots."""

    stop: int | None  # None: to the end
    bots: tuple[int, ...]


class Schedule(ABC):
    @abstractmethod
    def first_game(self, deal: int) -> int: ...

    @abstractmethod
    def seatings(self, start: int, stop: int) -> Seatings: ...

    @abstractmethod
    def stretch(self, deal: int) -> Stretch:
        """The stretch that holds `deal`. A shard stays within one."""

    def games_in(self, deals: range) -> int:
        return self.first_game(deals.stop) - self.first_game(deals.start)

    def whole_rounds(self, deals: int) -> int:
        """The fewest deals, from that many on, after which a large field's bots have played equally often."""
        return deals

    def deals_for(self, games: int) -> int:
        """The fewest whole deals that hold this many games."""
        return bisect.bisect_left(range(games + 1), games, key=self.first_game)


class Cycle(Schedule):
    """Repeats a short list of deals, each given as its seatings."""

    def __init__(self, deals: Sequence[Sequence[Seating]]) -> None:
        self.length, sizes = len(deals), [len(deal) for deal in deals]
        self._starts = [0, *itertools.accumulate(sizes)]
        self._bots = np.array([seating for deal in deals for seating in deal])
        self._deal_of_game = np.repeat(np.arange(self.length), sizes)

    def first_game(self, deal: int) -> int:
        cycles, rest = divmod(deal, self.length)
        return cycles * self._starts[-1] + self._starts[rest]

    def seatings(self, start: int, stop: int) -> Seatings:
        numbers = np.arange(self.first_game(start), self.first_game(stop))
        cycles, rest = np.divmod(numbers, self._starts[-1])
        deals = cycles * self.length + self._deal_of_game[rest]
        return Seatings(numbers, deals, self._bots.take(rest, axis=0))

    def stretch(self, deal: int) -> Stretch:
        return Stretch(None, tuple(np.unique(self._bots).tolist()))


class _Pod(NamedTuple):
    start: int
    stop: int | None
    bots: np.ndarray


class RoundRobin(Schedule):
    """For at least as many bots as seats. In version 1, a large field plays one pod after another."""

    def __init__(self, bots: int, players: int, key: int) -> None:
        self._players = players
        self._orders = np.array(circular_orders(tuple(range(players))))
        self._pods: list[_Pod] = []
        self._more_pods = _pods(bots, players, key)

    def first_game(self, deal: int) -> int:
        return deal * self._players

    def _pod(self, deal: int) -> _Pod:
        while not self._pods or (self._pods[-1].stop or deal + 1) <= deal:
            self._pods.append(next(self._more_pods))
        return self._pods[bisect.bisect_right(self._pods, deal, key=lambda pod: pod.start) - 1]

    def stretch(self, deal: int) -> Stretch:
        pod = self._pod(deal)
        return Stretch(pod.stop, tuple(pod.bots.tolist()))

    def seatings(self, start: int, stop: int) -> Seatings:
        players, orders, deal = self._players, [], start
        while deal < stop:
            pod = self._pod(deal)
            end, lineups = min(stop, pod.stop or stop), balanced_lineups(len(pod.bots), players)
            visit, lineup = np.divmod(np.arange(deal, end) - pod.start, len(lineups))
            order = self._orders[(visit + lineup) % len(self._orders)]
            orders.append(pod.bots[np.take_along_axis(lineups[lineup], order, axis=1)])
            deal = end
        return _in_every_rotation(np.concatenate(orders), start)


def _largest_small_field(players: int) -> int:
    return max(2 * players, _MOST_PROCESSES // players)


def _pods(bots: int, players: int, key: int) -> Iterator[_Pod]:
    largest = _largest_small_field(players)
    if bots <= largest:
        yield _Pod(0, None, shuffled(bots, key))
        return
    start = played = 0
    for number in itertools.count():
        # Short passes keep a run even, but each starts every bot's processes anew.
        per_bot = min(1 + played // 4, _MOST_DEALS_PER_BOT)
        for members in np.array_split(shuffled(bots, word(key, number)), -(-bots // largest)):
            yield _Pod(start, start + per_bot * len(members), members)
            start += per_bot * len(members)
        played += per_bot


class LargeField(Schedule):
    """Version 2. A round has a deal for each bot, and gives every bot the same number of games.

    Up to 64 bots all meet evenly. More are shuffled into pods for each pass, and every round holds all pods.
    """

    _LARGEST_POD = _MOST_PROCESSES

    def __init__(self, bots: int, players: int, key: int) -> None:
        self._bots, self._players, self._key = bots, players, key
        self._orders = np.array(circular_orders(tuple(range(players))))
        self._pods = np.array_split(np.arange(bots), -(-bots // self._LARGEST_POD))  # places in the shuffle

    def first_game(self, deal: int) -> int:
        return deal * self._players

    def whole_rounds(self, deals: int) -> int:
        return -(-deals // self._bots) * self._bots

    def _pass(self, deal: int) -> tuple[int, int, int | None]:
        """Its number, its first deal and the deal after it. Each pass starts every bot's processes anew."""
        if len(self._pods) == 1:
            return 0, 0, None
        start = 0
        for number, rounds in enumerate(_FIRST_PASSES):
            if deal < start + rounds * self._bots:
                return number, start, start + rounds * self._bots
            start += rounds * self._bots
        length = _LATER_PASSES * self._bots
        later = (deal - start) // length
        return len(_FIRST_PASSES) + later, start + later * length, start + (later + 1) * length

    def stretch(self, deal: int) -> Stretch:
        return Stretch(self._pass(deal)[2], tuple(range(self._bots)))

    def seatings(self, start: int, stop: int) -> Seatings:
        orders, deal = [], start
        while deal < stop:
            number, first, after = self._pass(deal)
            end = min(stop, after or stop)
            shuffle = shuffled(self._bots, word(self._key, number))
            orders.append(shuffle[self._places(deal - first, end - first)])
            deal = end
        return _in_every_rotation(np.concatenate(orders), start)

    def _places(self, start: int, stop: int) -> np.ndarray:
        """For these deals of a pass, the players' places in its shuffle, in their order round the table."""
        rounds, turns = np.divmod(np.arange(start, stop), self._bots)
        places = np.empty((stop - start, self._players), np.int64)
        for pod in self._pods:
            own = np.flatnonzero((pod[0] <= turns) & (turns <= pod[-1]))
            lineups = cyclic_lineups(len(pod), self._players)
            visit, lineup = np.divmod(rounds[own], len(lineups))
            order = self._orders[(visit + lineup + turns[own]) % len(self._orders)]
            offsets = np.take_along_axis(lineups[lineup], order, axis=1)
            places[own] = pod[(offsets + turns[own, None] - pod[0]) % len(pod)]
        return places


class MixedField(LargeField):
    """Every round seats the bots in a new ring, and each deal takes a few neighbours from it.

    Patterns that repeat give each bot tables of its own, which more games do not even out. These do.
    """

    _LARGEST_POD = 2 * _MOST_PROCESSES

    def _places(self, start: int, stop: int) -> np.ndarray:
        rounds, turns = np.divmod(np.arange(start, stop), self._bots)
        counters = np.arange(rounds[0] * self._bots, (rounds[-1] + 1) * self._bots, dtype=np.uint64)
        lots = words(counters ^ np.uint64(self._key), 1).reshape(-1, self._bots)
        places = np.empty((stop - start, self._players), np.int64)
        for pod in self._pods:
            own = np.flatnonzero((pod[0] <= turns) & (turns <= pod[-1]))
            rings = pod[np.argsort(lots[:, pod], axis=1, kind="stable")]
            neighbours = (turns[own, None] + np.arange(self._players)) % len(pod)
            places[own] = rings[rounds[own, None] - rounds[0], neighbours]
        return places


class Gauntlet(Schedule):
    """One bot plays every deal. The others take turns in pods, each for its share of a lap."""

    def __init__(self, spec: ScheduleSpec, bots: int, players: int, seed: str) -> None:
        (self._challenger,), self._players = spec.seating, players
        rivals = np.delete(np.arange(bots), self._challenger)[shuffled(bots - 1, secret(seed, "rivals")[0])]
        self._pods = np.array_split(rivals, -(-len(rivals) // (_MOST_PROCESSES // players - 1)))
        each = max(1, spec.lap // len(rivals))
        self._starts = [0, *itertools.accumulate(each * len(pod) for pod in self._pods)]
        # Every seating of a pod at the other seats is one order round the table.
        balanced = ScheduleSpec(version=spec.version)
        self._orders = [make_schedule(balanced, len(pod), players - 1, seed) for pod in self._pods]

    def first_game(self, deal: int) -> int:
        return deal * self._players

    def _place(self, deal: int) -> tuple[int, int, int]:
        """Its pod, how many deals that pod played before it, and the deal after the pod's turn."""
        laps, rest = divmod(deal, self._starts[-1])
        pod = bisect.bisect_right(self._starts, rest) - 1
        start, stop = self._starts[pod : pod + 2]
        return pod, laps * (stop - start) + rest - start, deal - rest + stop

    def stretch(self, deal: int) -> Stretch:
        pod, _, stop = self._place(deal)
        return Stretch(stop if len(self._pods) > 1 else None, (self._challenger, *self._pods[pod].tolist()))

    def seatings(self, start: int, stop: int) -> Seatings:
        rivals, deal = [], start
        while deal < stop:
            pod, first, end = self._place(deal)
            orders, count = self._orders[pod], min(stop, end) - deal
            found = orders.seatings(orders.deals_for(first + 1) - 1, orders.deals_for(first + count))
            rivals.append(self._pods[pod][found.bots[first - found.numbers[0] :][:count]])
            deal += count
        return _in_every_rotation(np.insert(np.concatenate(rivals), 0, self._challenger, axis=1), start)


class Trial(Schedule):
    """The first bots are variants of one. Each plays every deal, from the same seat against the same rivals.

    All games of a deal have the same number, so the bots draw the same random numbers in them too.
    """

    def __init__(self, variants: int, bots: int, players: int) -> None:
        self._variants, self._bots, self._players = variants, bots, players

    def first_game(self, deal: int) -> int:
        return deal * self._variants

    def stretch(self, deal: int) -> Stretch:
        return Stretch(None, tuple(range(self._bots)))

    def seatings(self, start: int, stop: int) -> Seatings:
        deals = np.repeat(np.arange(start, stop), self._variants)
        rivals = max(1, self._bots - self._variants)
        turns, seats = np.divmod(deals, self._players)
        laps, first = np.divmod(turns, rivals)
        places = (np.arange(self._players) - seats[:, None]) % self._players  # clockwise from the variant
        direction = 1 - 2 * (laps % 2)
        others = self._variants + (first[:, None] + direction[:, None] * places) % rivals
        variants = np.arange(len(deals)) % self._variants
        return Seatings(deals, deals, np.where(places == 0, variants[:, None], others))


def _in_every_rotation(orders: np.ndarray, first_deal: int) -> Seatings:
    deals, players = orders.shape
    numbers = np.arange(first_deal * players, (first_deal + deals) * players)
    turns = np.array(rotations(tuple(range(players))))
    return Seatings(numbers, numbers // players, orders[:, turns].reshape(-1, players))


def with_copies(bots: int, players: int) -> Cycle:
    orders = [circular_orders(lineup) for lineup in lineups_with_copies(bots, players)]
    return Cycle([rotations(order) for visit in zip(*orders, strict=True) for order in visit])


def duel_cycle(players: int) -> Cycle:
    """The shortest in which two bots hold every seat equally often. A solo duel compares pairs of deals."""
    return Cycle([[(0,), (1,)]] * 2) if players == 1 else with_copies(2, players)


def gaps_in(deals: range, played: Iterable[range]) -> list[range]:
    """The deals that are still to be played."""
    ordered = sorted(played, key=lambda each: each.start)
    starts = [deals.start, *(each.stop for each in ordered)]
    stops = [*(each.start for each in ordered), deals.stop]
    return [range(start, stop) for start, stop in zip(starts, stops, strict=True) if start < stop]


def make_schedule(spec: ScheduleSpec, bots: int, players: int, seed: str) -> Schedule:
    if spec.kind == "duel":
        return duel_cycle(players)
    if spec.kind == "trial":
        return Trial(len(spec.seating), bots, players)
    if spec.kind == "gauntlet" and players > 1:
        return Gauntlet(spec, bots, players, seed)
    if spec.kind not in ("balanced", "mixed"):
        return Cycle([[spec.seating]])
    if bots < players:
        return with_copies(bots, players)
    is_large = spec.version > 1 and bots > _largest_small_field(players)
    large = MixedField if spec.kind == "mixed" else LargeField
    return (large if is_large else RoundRobin)(bots, players, secret(seed, "schedule")[0])


def schedule_of(manifest: Manifest) -> Schedule:
    if manifest.schedule.version not in _VERSIONS:
        raise StoreError(f"This run has another version of the schedule. Use Alea {manifest.alea} for it.")
    return make_schedule(manifest.schedule, len(manifest.bots), manifest.players, manifest.seed)
