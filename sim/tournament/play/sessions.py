"""The bots' processes that a worker keeps from one shard to the next.

A session is one pass of the play loop. It plays no deal twice, and no other session uses its processes. So no
process sees a deal twice, however often a study repeats its deals.
"""

import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Literal, NamedTuple

from sim.engine.coaching.situations import Situation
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
    overtime: Mapping[int, float] | None = None  # by bot, each worker's share of the seconds before a resume
    coached: Mapping[int, Situation] | None = None  # by bot, where the coach decides for it


class _Kept(NamedTuple):
    work: ShardWork
    arena: Arena
    schedule: Schedule


# Each with its session. Where the workers are threads, every one of them borrows an arena of its own.
_idle: list[tuple[str, _Kept]] = []
_lent: dict[Arena, str] = {}
_is_running: dict[str, bool] = {}  # of the sessions whose loop is in this process
_changed = threading.Condition()


@contextmanager
def lend_arena(session: str, shared: Shared[ShardWork]) -> Iterator[_Kept]:
    kept = None
    try:
        with _changed:
            if not _is_running.get(session, True):  # the task was still waiting for a thread
                raise CancelledError
            # A Ray worker learns that a session is over when a task of the next one comes.
            for stale in _take_idle(lambda other: other != session and other not in _is_running):
                stale.arena.pool.close()
            kept = next(_take_idle(lambda other: other == session), None) or _opened(shared.get())
            _lent[kept.arena] = session
        yield kept
    finally:
        if kept:
            with _changed:
                _lent.pop(kept.arena, None)
                _idle.append((session, kept))
                _changed.notify_all()


def _opened(work: ShardWork) -> _Kept:
    arena = Arena(work.manifest, lambda version: work.bundles[version].get(), work.overtime, work.coached)
    arena.prepare()
    kernels()
    return _Kept(work, arena, schedule_of(work.manifest))


@contextmanager
def new_session() -> Iterator[str]:
    """At its end, it stops what this process is still playing of it, and closes its bots' processes."""
    session = secrets.token_hex(8)
    _is_running[session] = True
    try:
        yield session
    finally:
        with _changed:
            _is_running[session] = False
            for arena in (arena for arena, owner in _lent.items() if owner == session):
                arena.pool.cancelled.set()
            _changed.wait_for(lambda: session not in _lent.values())
            close_ended()


def close_ended() -> None:
    """Closes the bots' processes that this process keeps, but for those of a loop that still runs here."""
    with _changed:
        for kept in _take_idle(lambda session: not _is_running.get(session)):
            kept.arena.pool.close()


def _take_idle(is_wanted: Callable[[str], bool]) -> Iterator[_Kept]:
    for entry in [entry for entry in _idle if is_wanted(entry[0])]:
        _idle.remove(entry)
        yield entry[1]
