"""What one instance of a class bot was asked and answered, so that a new one can be asked the same."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from sim.engine.memory.news import ALONE, Memory
from sim.engine.policy import Policy


class Exchanged(NamedTuple):
    row: np.ndarray
    key: int
    events: np.ndarray
    round_ends: np.ndarray  # those among the events, in order
    move: int


class Transcript:
    """Follows the last instance that the first request makes, the likeliest to find others' traces."""

    def __init__(self, policy: Policy, memory: Memory) -> None:
        self._policy, self._memory, self._losses = policy, memory, memory.losses
        self._instance, self._is_over = ALONE, False
        self.decisions: list[Exchanged] = []

    def note(self, count: int, faulty: Collection[int], most: int) -> None:
        """Call this after each request. It ends at a fault, or with `most` decisions."""
        instances = self._memory.news.instances[:count]
        self._is_over |= self._memory.losses != self._losses or bool(
            self._instance and -self._instance in instances
        )
        rows = np.flatnonzero(instances == self._instance if self._instance else instances < 0)
        if self._is_over or not len(rows):
            return
        row = int(rows[-1])
        self._instance, self._is_over = abs(int(instances[row])), row in faulty
        if not self._is_over:
            self.decisions.append(self._exchanged(row))
            self._is_over = len(self.decisions) >= most

    def _exchanged(self, row: int) -> Exchanged:
        policy, news = self._policy, self._memory.news
        events = news.events[news.ends[row - 1] if row else 0 : news.ends[row]].copy()
        round_ends = news.round_ends[~events[events < 0]]
        events[events < 0] = ~np.arange(len(round_ends))
        return Exchanged(
            policy.rows[[row]], int(policy.keys[row]), events, round_ends, int(policy.moves[row])
        )

    def first_difference(self, policy: Policy, memory: Memory) -> tuple[Exchanged, int | None] | None:
        """With the move that another process of the bot makes there, or None for a fault."""
        news, losses = memory.news, memory.losses
        for place, each in enumerate(self.decisions):
            policy.rows[:1], policy.keys[0] = each.row, each.key
            news.instances[0], news.ends[0] = 1 if place else -1, len(each.events)
            news.events[: len(each.events)], news.round_ends[: len(each.round_ends)] = (
                each.events,
                each.round_ends,
            )
            faults, news.instances[0] = policy.decide(1), ALONE
            if not faults and memory.losses != losses:
                return self.first_difference(policy, memory)
            if faults or policy.moves[0] != each.move:
                return each, None if faults else int(policy.moves[0])
        return None
