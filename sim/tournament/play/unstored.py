"""Plays a run only for its counts, and stores nothing."""

from collections.abc import Callable

from sim.stats.summary import Summary
from sim.tournament.play.loop import ShardLoop
from sim.tournament.play.shard import ShardWork
from sim.workers.opening import Workers


def play_batches(
    work: ShardWork, batches: int, workers: Workers, on_games: Callable[[int], None]
) -> list[Summary]:
    """A summary for each of that many equal ranges of the deals, played in one sitting.

    `on_games` is told how many games are played, and may raise to stop.
    """
    size = work.manifest.deals // batches
    ranges = [range(start, start + size) for start in range(0, work.manifest.deals, size)]
    found = [list[Summary]() for _ in ranges]
    for deals, played in ShardLoop(work, ranges, workers, on_games).play():
        parts = found[deals.start // size]
        parts[:] = [Summary.merged([*parts, played.summary]) if parts else played.summary]
    on_games(work.manifest.games)
    return [summary for (summary,) in found]
