"""Plays a duel's chunks in threads, each with bot processes of its own, so that several think at once."""

from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any, NamedTuple, Self

from sim.engine.outcomes import Games
from sim.tournament.plan import Plan
from sim.tournament.play.arena import Arena
from sim.tournament.play.timing import seconds_a_decision
from sim.tournament.schedule import Seatings


class Chunk(NamedTuple):
    games: Games
    notes: dict[str, Any]  # as `Arena.play` gives them


class Lanes:
    """Chunks come back in the order in which they were started."""

    def __init__(self, plan: Plan, count: int) -> None:
        self._arenas = [Arena(plan.manifest, plan.bundles.__getitem__) for _ in range(count)]
        self._idle = list(self._arenas)
        self._busy: deque[tuple[Arena, Future[tuple[Games, dict[str, Any]]]]] = deque()
        self._threads = ThreadPoolExecutor(count)
        self._arenas[0].prepare()  # here, where Ctrl-C can end a compilation

    @property
    def busy(self) -> int:
        return len(self._busy)

    def seconds_a_decision(self) -> float:
        """Of the slower bot."""
        return max(seconds_a_decision(self._arenas[0], [0, 1]))

    def start(self, seatings: Seatings, lost: Mapping[int, int]) -> None:
        arena = self._idle.pop()
        self._busy.append((arena, self._threads.submit(arena.play, seatings, dict(lost))))

    def next_chunk(self) -> Chunk:
        arena, playing = self._busy.popleft()
        chunk = Chunk(*playing.result())
        self._idle.append(arena)
        return chunk

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with ExitStack() as stack:
            for arena in self._arenas:
                stack.push(arena)
                arena.pool.cancelled.set()
            self._threads.shutdown()
