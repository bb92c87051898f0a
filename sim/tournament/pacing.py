"""Cuts the deals that are left into shards of about equal cost."""

from collections import deque

import polars as pl

from sim.stats.summary import THINKING_NS, Summary
from sim.tournament.schedule import Schedule

SHARD_SECONDS = 2.0  # long enough to fill the bots' batches, short enough to lose
MOST_GAMES = 250_000  # bounds a worker's memory
_SHORTEST_SECONDS = 0.25


class Pacer:
    def __init__(
        self, schedule: Schedule, players: int, gaps: list[range], most_games: int | None = None
    ) -> None:
        self._schedule, self._players, self._gaps = schedule, players, deque(gaps)
        self._most_games = most_games or MOST_GAMES
        self._thinking: dict[int, float] = {}  # seconds for each seat that a bot plays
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
        # A bot that has not been timed may be very slow, so it starts with a single deal.
        unknown = SHARD_SECONDS * len(stretch.bots) / games_a_deal
        thinking = sum(self._thinking.get(bot, unknown) for bot in stretch.bots) / len(stretch.bots)
        cost = games_a_deal * (self._overhead + self._players * thinking) + 1e-9
        # Towards the end shards shrink, so that all workers finish together.
        left = cost * (len(gap) + sum(map(len, self._gaps)))
        seconds = (
            min(SHARD_SECONDS, max(_SHORTEST_SECONDS, left / (2 * slots))) if slots > 1 else SHARD_SECONDS
        )
        deals = max(1, int(min(seconds / cost, self._most_games / games_a_deal)))
        stop = min(gap.start + deals, gap.stop, stretch.stop or gap.stop)
        if stop < gap.stop:
            self._gaps.appendleft(range(stop, gap.stop))
        return range(gap.start, stop)

    def measure(self, games: int, summary: Summary, seconds: float) -> None:
        thought = summary.amounts(THINKING_NS)
        for bot, seats in summary.counts.filter(pl.col("measure") == "win").select("a", "n").iter_rows():
            self._thinking[bot] = thought.get(bot, 0) / 1e9 / seats
        self._overhead = max(0.0, seconds - sum(thought.values()) / 1e9) / games
