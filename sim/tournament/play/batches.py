"""Plays a run only for its counts, and stores nothing."""

import contextlib
import time
from collections import Counter
from collections.abc import Mapping

from sim.players.bundle import Bundle
from sim.stats.summary import LOST_PROCESSES, Summary
from sim.store.manifest import Manifest
from sim.tournament.play.loop import ShardLoop
from sim.tournament.play.pacing import CostPacer
from sim.tournament.play.sessions import ShardWork
from sim.tournament.play.storing import OnProgress
from sim.tournament.schedule import gaps_in, schedule_of
from sim.workers.opening import Shared, Workers


class Batches:
    """The deals in equal ranges, each with a summary. If `play` is stopped, the next call goes on."""

    def __init__(self, manifest: Manifest, count: int) -> None:
        self.seconds = 0.0
        self._manifest, self._size = manifest, manifest.deals // count
        self._played = {start: list[range]() for start in range(0, manifest.deals, self._size)}
        self._summaries: dict[int, Summary] = {}
        self._lost: Counter[int] = Counter()  # processes, so that a disqualified bot stays out

    def play(
        self, workers: Workers, bundles: Mapping[str, Shared[Bundle]], on_progress: OnProgress
    ) -> list[Summary]:
        manifest, size = self._manifest, self._size
        gaps = [gap for at, played in self._played.items() for gap in gaps_in(range(at, at + size), played)]
        if gaps:
            before = manifest.games - sum(map(schedule_of(manifest).games_in, gaps))
            work, pacer = ShardWork(manifest, bundles, "summary"), CostPacer.of(manifest, gaps)
            loop = ShardLoop(
                work, pacer, workers, lambda games: on_progress(before + games, manifest.games), self._lost
            )
            started = time.monotonic() - self.seconds
            with contextlib.closing(loop.play()) as shards:
                for deals, shard in shards:
                    self._add(deals, shard.summary)
                    self.seconds = time.monotonic() - started
            on_progress(manifest.games, manifest.games)
        return [self._summaries[start] for start in self._played]

    def _add(self, deals: range, summary: Summary) -> None:
        start = deals.start - deals.start % self._size
        known = self._summaries.get(start)
        self._summaries[start] = Summary.merged([known, summary]) if known else summary
        self._played[start].append(deals)
        self._lost.update(summary.amounts(LOST_PROCESSES))
