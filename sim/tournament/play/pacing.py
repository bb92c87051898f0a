"""Cuts the deals that are left into shards of about equal cost."""

import math
from collections import Counter, deque
from collections.abc import Collection, Mapping
from typing import Protocol

import polars as pl

from sim.players.hosts.pool import MAX_HOSTS
from sim.stats.summary import DECISIONS, MESSAGES, THINKING_NS, Summary
from sim.store.manifest import Manifest
from sim.tournament.plan import bot_functions_of
from sim.tournament.play.desks import FEW_PROCESSES
from sim.tournament.schedule import Schedule, schedule_of

SHARD_SECONDS = 2.0  # long enough to fill a few bots' batches, short enough to lose
MOST_GAMES = 250_000  # bounds a worker's memory; twice as many where each shard starts its processes anew
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.25, 60.0
_MESSAGE_SECONDS = 0.0003  # of a bot's time, at most, go to taking a batch rather than to deciding
_GROWTH = 16  # a bot plays at most this many times the seats on which it has been timed
_FULL_BATCH = 100  # decisions; with fewer, a shard's time says more about its messages than about its games

# However few its games, a shard asks each process about as often as its longest game has turns.
_FIXED_SECONDS_A_PROCESS = 0.02
_TIMES_THE_FIXED_COST = 8


class Pacer(Protocol):
    """Tells the play loop which deals to hand out next."""

    @property
    def has_more(self) -> bool: ...

    @property
    def should_time_first(self) -> bool:
        """Whether it wants to `expect` each bot's time for a seat before the first shard."""

    def expect(self, seconds_a_seat: Mapping[int, float]) -> None: ...

    def next_shard(self, slots: int) -> range: ...

    def put_back(self, deals: range) -> None: ...

    def measure(self, games: int, summary: Summary, seconds: float, starting_seconds: float) -> None: ...


class CostPacer:
    def __init__(
        self,
        schedule: Schedule,
        players: int,
        gaps: list[range],
        most_games: int | None = None,
        hosted: Collection[int] = (),
    ) -> None:
        """The `hosted` bots play in processes of their own."""
        self._schedule, self._players, self._gaps = schedule, players, deque(gaps)
        self._most_games, self._hosted = most_games, hosted
        self._thinking: dict[int, float] = {}  # seconds for each seat that a bot plays
        self._expected: dict[int, float] = {}  # the same, of bots that were timed before they played
        self._seats_timed: Counter[int] = Counter()  # the most in one shard
        self._overhead = 0.0  # seconds for each game, beside the thinking
        self._starting = 0.0  # seconds that the last shard spent starting processes
        self._measured = 0  # shards
        self._round: tuple[int, int] = (0, 0)  # how many shards it has left, and their deals

    @classmethod
    def of(cls, manifest: Manifest, gaps: list[range], most_games: int | None = None) -> "CostPacer":
        hosted = {bot for bot, each in enumerate(bot_functions_of(manifest)) if not each.builtin}
        return cls(schedule_of(manifest), manifest.players, gaps, most_games, hosted)

    @property
    def has_more(self) -> bool:
        return bool(self._gaps)

    def put_back(self, deals: range) -> None:
        self._gaps.appendleft(deals)

    @property
    def should_time_first(self) -> bool:
        """For many bots, timing them before they play is far cheaper than shards that grow by steps."""
        is_large = len(self._hosted) * self._players > FEW_PROCESSES
        return is_large and self._deals_left >= len(self._hosted)

    def expect(self, seconds_a_seat: Mapping[int, float]) -> None:
        self._thinking |= seconds_a_seat
        self._expected |= seconds_a_seat

    def next_shard(self, slots: int) -> range:
        gap = self._gaps[0]
        stretch = self._schedule.stretch(gap.start)
        games_a_deal = self._schedule.games_in(gap) / len(gap)
        thinking = sum(self._thinking.get(bot, 0.0) for bot in stretch.bots) / len(stretch.bots)
        cost = games_a_deal * (self._overhead + self._players * thinking) + 1e-9
        processes = self._players * sum(bot in self._hosted for bot in stretch.bots)
        # A bot that has not been timed may be very slow, so it starts with a single deal.
        seats_timed = (self._seats_timed[bot] for bot in stretch.bots if bot not in self._expected)
        trusted = _GROWTH * min(seats_timed, default=math.inf) * len(stretch.bots) / self._players
        most_games = min(trusted, self._most_games or MOST_GAMES * (2 if processes > MAX_HOSTS else 1))
        deals = max(1, int(min(self._deals_worth(cost, processes, slots), most_games / games_a_deal)))
        stop = min(gap.start + deals, gap.stop, stretch.stop or gap.stop)
        self._gaps.popleft()
        if stop < gap.stop:
            self._gaps.appendleft(range(stop, gap.stop))
        return range(gap.start, stop)

    @property
    def _deals_left(self) -> int:
        return sum(map(len, self._gaps))

    def _deals_worth(self, cost: float, processes: int, slots: int) -> float:
        """As many as repay a shard's fixed cost, and so that the workers finish together."""
        left = cost * self._deals_left
        if processes <= FEW_PROCESSES:
            seconds = max(_SHORTEST_SECONDS, left / (2 * slots)) if slots > 1 else math.inf
            return min(SHARD_SECONDS, seconds) / cost
        starts_again = processes > MAX_HOSTS or self._measured > slots  # else these were the first shards
        fixed = _FIXED_SECONDS_A_PROCESS * processes + (self._starting if starts_again else 0.0)
        longest = min(_LONGEST_SECONDS, max(SHARD_SECONDS, _TIMES_THE_FIXED_COST * fixed))
        # Small last shards would cost more than they save, so the rest is cut into rounds of equal ones.
        shards, deals = self._round
        if not shards:
            rounds = max(1, round(left / slots / longest))
            shards = max(1, min(slots, math.ceil(4 * left / fixed)))
            deals = math.ceil(self._deals_left / (rounds * shards))
        self._round = shards - 1, deals
        return min(deals, 1.5 * longest / cost)

    def measure(self, games: int, summary: Summary, seconds: float, starting_seconds: float = 0.0) -> None:
        """Starting processes and sending messages cost a small shard as much as a large one. Were they
        charged to its games, the next shard would be smaller still."""
        thought, messages = summary.amounts(THINKING_NS), summary.amounts(MESSAGES)
        has_full_batches = sum(summary.amounts(DECISIONS).values()) >= _FULL_BATCH * sum(messages.values())
        beside_thinking = seconds - starting_seconds
        for bot, seats in summary.counts.filter(pl.col("measure") == "win").select("a", "n").iter_rows():
            at_most = thought.get(bot, 0) / 1e9 / seats
            each = max(0.0, at_most - _MESSAGE_SECONDS * messages.get(bot, 0) / seats)
            beside_thinking -= each * seats
            if not has_full_batches:  # the messages hide what a quick bot costs
                each = max(each, min(at_most, self._expected.get(bot, 0.0)))
            is_telling = 2 * seats >= self._seats_timed[bot]
            self._thinking[bot] = each if is_telling else max(each, self._thinking[bot])
            self._seats_timed[bot] = max(seats, self._seats_timed[bot])
        self._starting, self._measured = starting_seconds, self._measured + 1
        if has_full_batches:
            self._overhead = max(0.0, beside_thinking) / games
