"""Hands a run's shards to the workers, and stores what comes back."""

import contextlib
import dataclasses
import secrets
import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait

from sim.errors import AleaError
from sim.players.bundle import Bundle
from sim.stats.summary import LOST_PROCESSES, Summary
from sim.store.files import StoreWriteError
from sim.store.runs import RunFolder
from sim.store.shards import ShardName
from sim.tournament.holdings import Holdings, save_holdings
from sim.tournament.pacing import Pacer
from sim.tournament.schedule import schedule_of
from sim.tournament.shard import Job, PlayedShard, end_sitting, play_shard
from sim.tournament.workers import WorkerLost, Workers

OnProgress = Callable[[int, int], None]  # games stored, games in all
_CHECKPOINT_SECONDS = 1.0
_MOST_ATTEMPTS = 10
_POLL_SECONDS = 0.25


class Driver:
    """One sitting. The caller holds the run's lock."""

    def __init__(self, folder: RunFolder, holdings: Holdings, shard_games: int | None = None) -> None:
        manifest = folder.manifest
        self._folder, self._holdings, self._schedule = folder, holdings, schedule_of(manifest)
        self._pacer = Pacer(self._schedule, manifest.players, holdings.gaps(manifest.deals), shard_games)
        self._changed_at = {shard: folder.changed_at(shard) or 0 for shard in holdings.shards}
        self._games = sum(self._games_in(range(shard.start, shard.stop)) for shard in holdings.shards)
        self._lost = Counter(holdings.summary.amounts(LOST_PROCESSES))
        self._unsaved: list[tuple[ShardName, Summary]] = []
        self._attempts: Counter[int] = Counter()
        self._next_checkpoint = self._clock_started = 0.0

    def play(self, workers: Workers, bundles: Mapping[str, Bundle], on_progress: OnProgress | None) -> None:
        sitting = secrets.token_hex(8)
        shared = {version: workers.share(bundle) for version, bundle in bundles.items()}
        job = workers.share(Job(self._folder.manifest, shared))
        flying: dict[Future[PlayedShard], range] = {}
        self._clock_started = time.monotonic() - self._holdings.play_seconds
        try:
            while self._pacer.has_more or flying:
                if on_progress:
                    on_progress(self._games, self._folder.manifest.games)
                # A few wait in line, so that no worker idles while the driver writes.
                slots = workers.slots()
                while self._pacer.has_more and len(flying) < slots + 1 + slots // 4:
                    deals = self._pacer.next_shard(slots)
                    future = workers.submit(
                        play_shard, sitting, job, deals.start, deals.stop, dict(self._lost)
                    )
                    flying[future] = deals
                    if future.done():
                        break
                for future in wait(flying, _POLL_SECONDS, FIRST_COMPLETED).done:
                    self._receive(flying.pop(future), future)
                if self._unsaved and time.monotonic() >= self._next_checkpoint:
                    self.save()
        except BaseException:
            with contextlib.suppress(StoreWriteError):  # `resume` finds the shards without it
                self.save()
            raise
        finally:
            end_sitting()
        self.save()
        if on_progress:
            on_progress(self._games, self._folder.manifest.games)

    def _games_in(self, deals: range) -> int:
        return self._schedule.first_game(deals.stop) - self._schedule.first_game(deals.start)

    def _receive(self, deals: range, future: Future[PlayedShard]) -> None:
        try:
            played = future.result()
        except WorkerLost:
            self._attempts[deals.start] += 1
            if self._attempts[deals.start] == _MOST_ATTEMPTS:
                raise AleaError(
                    f"{_MOST_ATTEMPTS} workers in a row died at deal {deals.start:,}. "
                    "They may be short of memory: try fewer --workers."
                ) from None
            self._pacer.put_back(deals)
            return
        shard = self._folder.write_shard(deals.start, deals.stop, played.content)
        self._changed_at[shard] = self._folder.changed_at(shard) or 0
        self._unsaved.append((shard, played.summary))
        self._holdings.play_seconds = time.monotonic() - self._clock_started
        self._games += self._games_in(deals)
        self._lost.update(played.summary.amounts(LOST_PROCESSES))
        self._pacer.measure(self._games_in(deals), played.summary, played.seconds)

    def save(self) -> None:
        started, before, unsaved = time.monotonic(), self._holdings, self._unsaved
        after = dataclasses.replace(
            before,
            shards=[*before.shards, *(shard for shard, _ in unsaved)],
            summary=Summary.merged([before.summary, *(summary for _, summary in unsaved)]),
        )
        # One statement, so that an interrupt cannot count a shard twice or not at all.
        self._holdings, self._unsaved = after, []
        save_holdings(self._folder, after, self._changed_at)
        # A large field's summary takes long to write: spend at most a twentieth of the time on it.
        self._next_checkpoint = started + max(_CHECKPOINT_SECONDS, 20 * (time.monotonic() - started))
