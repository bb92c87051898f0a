"""Plays a duel's chunks in threads, each with bot processes of its own, so that several think at once."""

from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import Any, NamedTuple, Self

import numpy as np

from sim.engine.chance import words
from sim.engine.outcomes import Games
from sim.engine.sample import sample_rows
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY
from sim.tournament.arena import Arena
from sim.tournament.check_asking import Examiner, Questions
from sim.tournament.plan import Plan
from sim.tournament.schedule import Seatings

_PROBES = 1000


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
        """Of the slower bot, on positions from other deals and in a process that plays no game."""
        arena, paces = self._arenas[0], []
        for entrant in (each for each in arena.entrants if not each.builtin):
            rows = sample_rows(arena.game, arena.rules, arena.manifest.players, _PROBES)
            arena.pool.lost_processes[entrant] = LOST_PROCESSES_TO_DISQUALIFY - 1  # wait for one hang at most
            with closing(arena.pool.fresh(entrant)) as host:
                bot = Examiner(host, lambda *_: None)
                bot.ask_in_budget(Questions(rows, words(np.arange(_PROBES, dtype=np.uint64), 1)), 0.1)
                paces.append(bot.seconds_a_decision or arena.manifest.move_time)
            arena.pool.lost_processes[entrant] = 0
        return max(
            paces + [arena.seconds_a_decision(bot) for bot, each in enumerate(arena.entrants) if each.builtin]
        )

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
