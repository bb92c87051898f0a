"""Stores a run's shards as they are played."""

import contextlib
import dataclasses
import time
from collections.abc import Callable, Mapping

from sim.players.bundle import Bundle
from sim.stats.summary import LOST_PROCESSES, OVERTIME_NS, Summary
from sim.store.files import StoreWriteError
from sim.store.runs import Checkpoint, Ledger, RunFolder
from sim.store.shards import ShardName
from sim.tournament.play.loop import ShardLoop
from sim.tournament.play.pacing import CostPacer
from sim.tournament.play.sessions import ShardWork
from sim.tournament.schedule import schedule_of
from sim.tournament.stored_shards import StoredShards
from sim.workers.opening import Workers, share_each

OnProgress = Callable[[int, int], None]  # games played, games in all
_CHECKPOINT_SECONDS = 1.0


class RunWriter:
    """The caller holds the run's lock."""

    def __init__(self, folder: RunFolder, stored_shards: StoredShards) -> None:
        self._folder, self._stored_shards = folder, stored_shards
        # Of each shard, when it was last known to be whole.
        self._changed_at = {shard: folder.changed_at(shard) or 0 for shard in stored_shards.shards}
        self._unsaved: list[tuple[ShardName, Summary]] = []
        self._next_checkpoint = 0.0

    def play(
        self,
        workers: Workers,
        bundles: Mapping[str, Bundle],
        on_progress: OnProgress,
        shard_games: int | None,
    ) -> None:
        manifest, stored_shards = self._folder.manifest, self._stored_shards
        gaps, lost = stored_shards.gaps(manifest.deals), stored_shards.summary.amounts(LOST_PROCESSES)
        games_before = manifest.games - sum(map(schedule_of(manifest).games_in, gaps))

        def tick(games: int) -> None:
            if self._unsaved and time.monotonic() >= self._next_checkpoint:
                self.save()
            on_progress(games_before + games, manifest.games)

        slots = workers.slots()
        overtime = {bot: ns / 1e9 / slots for bot, ns in stored_shards.summary.amounts(OVERTIME_NS).items()}
        work = ShardWork(manifest, share_each(workers, bundles), "file", overtime)
        loop = ShardLoop(work, CostPacer.of(manifest, gaps, shard_games), workers, tick, lost)
        clock_started = time.monotonic() - stored_shards.play_seconds
        try:
            with contextlib.closing(loop.play()) as shards:
                for deals, played in shards:
                    shard = self._folder.write_shard(deals.start, deals.stop, played.file)
                    self._changed_at[shard] = self._folder.changed_at(shard) or 0
                    self._unsaved.append((shard, played.summary))
                    self._stored_shards.play_seconds = time.monotonic() - clock_started
        except BaseException:
            with contextlib.suppress(StoreWriteError):  # `resume` finds the shards without it
                self.save()
            raise
        self.save()
        on_progress(manifest.games, manifest.games)

    def save(self) -> None:
        started, before, unsaved = time.monotonic(), self._stored_shards, self._unsaved
        after = dataclasses.replace(
            before,
            shards=[*before.shards, *(shard for shard, _ in unsaved)],
            summary=Summary.merged([before.summary, *(summary for _, summary in unsaved)]),
        )
        # One statement, so that an interrupt cannot count a shard twice or not at all.
        self._stored_shards, self._unsaved = after, []
        changed_at = {str(shard): self._changed_at[shard] for shard in after.shards}
        ledger = Ledger(shards=changed_at, play_seconds=after.play_seconds)
        self._folder.write_checkpoint(Checkpoint(ledger, vars(after.summary)))
        # A large field's summary takes long to write: spend at most a twentieth of the time on it.
        self._next_checkpoint = started + max(_CHECKPOINT_SECONDS, 20 * (time.monotonic() - started))
