"""Cuts the deals that are left into shards of about equal cost."""

from collections import Counter, deque

import polars as pl

from sim.stats.summary import MESSAGES, THINKING_NS, Summary
from sim.tournament.schedule import Schedule

SHARD_SECONDS = 2.0  # long enough to fill the bots' batches, short enough to lose
MOST_GAMES = 250_000  # bounds a worker's memory
_SHORTEST_SECONDS = 0.25
_MESSAGE_SECONDS = 0.0003  # of a bot's time, at most, go to taking a batch rather than to deciding
_GROWTH = 16  # a bot plays at most this many times the seats on which it has been timed


class Pacer:
    def __init__(
        self, schedule: Schedule, players: int, gaps: list[range], most_games: int | None = None
    ) -> None:
        self._schedule, self._players, self._gaps = schedule, players, deque(gaps)
        self._most_games = most_games or MOST_GAMES
        self._thinking: dict[int, float] = {}  # seconds for each seat that a bot plays
        self._seats_timed: Counter[int] = Counter()  # the most in one shard
        self._overhead = 0.0  # seconds for each game, beside the thinking

    @property
    def has_more(self) -> bool:
        return bool(self._gaps)

    def put_back(self, deals: range) -> None:
        self._gaps.appendleft(deals)

    def next_shard(self, slots: int) -> range:
        gap = self._gaps.popleft()
        stretch = self._schedule.stretch(gap.start)
        games_a_deal = (self._schedule.first_game(gap.stop) - self._schedule.first_game(gap.start)) / len(gap)
        thinking = sum(self._thinking.get(bot, 0.0) for bot in stretch.bots) / len(stretch.bots)
        cost = games_a_deal * (self._overhead + self._players * thinking) + 1e-9
        # Towards the end shards shrink, so that all workers finish together.
        left = cost * (len(gap) + sum(map(len, self._gaps)))
        seconds = (
            min(SHARD_SECONDS, max(_SHORTEST_SECONDS, left / (2 * slots))) if slots > 1 else SHARD_SECONDS
        )
        # A bot that has not been timed may be very slow, so it starts with a single deal.
        trusted = (
            _GROWTH * min(self._seats_timed[bot] for bot in stretch.bots) * len(stretch.bots) / self._players
        )
        deals = max(1, int(min(seconds / cost, min(trusted, self._most_games) / games_a_deal)))
        stop = min(gap.start + deals, gap.stop, stretch.stop or gap.stop)
        if stop < gap.stop:
            self._gaps.appendleft(range(stop, gap.stop))
        return range(gap.start, stop)

    def measure(self, games: int, summary: Summary, seconds: float) -> None:
        """Starting processes and sending messages cost a small shard as much as a large one. Were they
        charged to its games, the next shard would be smaller still."""
        thought, messages = summary.amounts(THINKING_NS), summary.amounts(MESSAGES)
        for bot, seats in summary.counts.filter(pl.col("measure") == "win").select("a", "n").iter_rows():
            each = max(0.0, thought.get(bot, 0) / 1e9 - _MESSAGE_SECONDS * messages.get(bot, 0)) / seats
            is_telling = 2 * seats >= self._seats_timed[bot]
            self._thinking[bot] = each if is_telling else max(each, self._thinking[bot])
            self._seats_timed[bot] = max(seats, self._seats_timed[bot])
        self._overhead = 0.0 if messages else max(0.0, seconds - sum(thought.values()) / 1e9) / games
