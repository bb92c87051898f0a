"""Plays a run only for its counts, and stores nothing."""

import secrets
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from sim.errors import AleaError
from sim.stats.summary import LOST_PROCESSES, Summary
from sim.tournament.pacing import Pacer
from sim.tournament.schedule import schedule_of
from sim.tournament.shard import Job, PlayedShard, end_sitting, play_shard
from sim.tournament.workers import WorkerLost, Workers

_MOST_ATTEMPTS = 10
_POLL_SECONDS = 0.25


def play_batches(job: Job, batches: int, workers: Workers, on_games: Callable[[int], None]) -> list[Summary]:
    """A summary for each of that many equal ranges of the deals, played in one sitting.

    `on_games` is told how many games are played, and may raise to stop.
    """
    manifest, sitting, shared = job.manifest, secrets.token_hex(8), workers.share(job)
    schedule, size = schedule_of(manifest), manifest.deals // batches
    ranges = [range(start, start + size) for start in range(0, manifest.deals, size)]
    pacer, found = Pacer(schedule, manifest.players, ranges), [list[Summary]() for _ in ranges]
    flying: dict[Future[PlayedShard], range] = {}
    lost, attempts, games = Counter[int](), Counter[int](), 0
    try:
        while pacer.has_more or flying:
            on_games(games)
            while pacer.has_more and len(flying) <= workers.slots():
                deals = pacer.next_shard(workers.slots())
                future = workers.submit(play_shard, sitting, shared, deals.start, deals.stop, dict(lost))
                flying[future] = deals
                if future.done():
                    break
            for future in wait(flying, _POLL_SECONDS, FIRST_COMPLETED).done:
                deals = flying.pop(future)
                try:
                    played = future.result()
                except WorkerLost:
                    attempts[deals.start] += 1
                    if attempts[deals.start] == _MOST_ATTEMPTS:
                        raise AleaError(
                            f"{_MOST_ATTEMPTS} workers in a row died. "
                            "They may be short of memory: try fewer --workers."
                        ) from None
                    pacer.put_back(deals)
                    continue
                count = schedule.first_game(deals.stop) - schedule.first_game(deals.start)
                games += count
                lost.update(played.summary.amounts(LOST_PROCESSES))
                pacer.measure(count, played.summary, played.seconds)
                parts = found[deals.start // size]
                parts[:] = [Summary.merged([*parts, played.summary]) if parts else played.summary]
    finally:
        end_sitting()
    on_games(games)
    return [summary for (summary,) in found]
