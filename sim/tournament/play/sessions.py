"""The bots' processes that a worker keeps from one shard to the next.

A session is one pass of the play loop. It plays no deal twice, and no other session uses its processes. So no
process sees a deal twice, however often a study repeats its deals.
"""

import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Literal, NamedTuple

from sim.players.bundle import Bundle
from sim.stats.counting import kernels
from sim.store.manifest import Manifest
from sim.tournament.play.arena import Arena
from sim.tournament.schedule import Schedule, schedule_of
from sim.workers.opening import Shared


class ShardWork(NamedTuple):
    manifest: Manifest
    bundles: Mapping[str, Shared[Bundle]]
    returns: Literal["file", "summary", "games"]


class _Kept(NamedTuple):
    work: ShardWork
    arena: Arena
    schedule: Schedule


# Each with its session. Where the workers are threads, every one of them borrows an arena of its own.
_idle: list[tuple[str, _Kept]] = []
_lent: dict[Arena, str] = {}
_last_ended: str | None = None
_changed = threading.Condition()


@contextmanager
def lend_arena(session: str, shared: Shared[ShardWork]) -> Iterator[_Kept]:
    kept = None
    try:
        with _changed:
            if session == _last_ended:  # the task was still waiting for a thread
                raise CancelledError
            _close_idle(but_for=session)
            kept = _idle.pop()[1] if _idle else _opened(shared.get())
            _lent[kept.arena] = session
        yield kept
    finally:
        if kept:
            with _changed:
                _lent.pop(kept.arena, None)
                _idle.append((session, kept))
                _changed.notify_all()


def _opened(work: ShardWork) -> _Kept:
    arena = Arena(work.manifest, lambda version: work.bundles[version].get())
    arena.prepare()
    kernels()
    return _Kept(work, arena, schedule_of(work.manifest))


def end_session(session: str | None = None) -> None:
    """Stops what this process is still playing of it, and closes all the bots' processes that it keeps."""
    global _last_ended
    with _changed:
        _last_ended = session
        for arena in (arena for arena, owner in _lent.items() if owner == session):
            arena.pool.cancelled.set()
        _changed.wait_for(lambda: session not in _lent.values())
        _close_idle(but_for=None)


def _close_idle(but_for: str | None) -> None:
    for entry in [entry for entry in _idle if entry[0] != but_for]:
        _idle.remove(entry)
        entry[1].arena.pool.close()
