"""The queue. A job is a row: no page and no process holds anything that a crash would lose."""

import json
import secrets
import sqlite3
from collections.abc import Mapping
from datetime import datetime
from enum import IntEnum
from typing import Any, Literal, Self

from pydantic import BaseModel

from sim.errors import AleaError
from sim.service.access import NotFoundError, Viewer
from sim.service.db.database import reading, stamp, writing
from sim.store import Store

State = Literal["queued", "running", "cancelling", "cancelled", "failed", "done"]
MOST_CRASHES = 5


class Priority(IntEnum):
    """The lowest is played first."""

    FINAL = 0
    PLACEMENT = 1  # at the game's usual table
    LAUNCHED = 2
    OTHER_PLACEMENT = 3


class Job(BaseModel):
    id: int
    key: str | None  # of a job that the service wants once
    kind: str
    title: str
    spec: dict[str, Any]
    seed: str
    priority: int
    state: State
    done: int  # games
    total: int
    crashes: int
    message: str
    result: dict[str, Any]
    created: datetime
    started: datetime | None
    ended: datetime | None

    @classmethod
    def of(cls, row: sqlite3.Row) -> Self:
        return cls(**{**row, "spec": json.loads(row["spec"]), "result": json.loads(row["result"])})

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running", "cancelling")

    def seen_by(self, viewer: Viewer) -> Self:
        """An error or a result can quote a bot's logs, and a spec can hold the seed."""
        if viewer.is_organiser:
            return self
        return self.model_copy(update={"seed": "", "spec": {}, "result": {}, "message": ""})


def enqueue(
    records: sqlite3.Connection,
    kind: str,
    title: str,
    spec: Mapping[str, Any],
    priority: Priority,
    *,
    key: str | None = None,
    seed: str | None = None,
) -> int:
    """Within the caller's transaction. Where the key is taken, this gives that job and adds none."""
    if key and (known := records.execute("SELECT id FROM jobs WHERE key = ?", (key,)).fetchone()):
        return int(known[0])
    values = (key, kind, title, json.dumps(spec), seed or secrets.token_hex(16), priority, stamp())
    columns = "key, kind, title, spec, seed, priority, created, state"
    return (
        records.execute(
            f"INSERT INTO jobs ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, 'queued')", values
        ).lastrowid
        or 0
    )


def select(store: Store, condition: str, *values: object) -> list[Job]:
    """For the service's own use: whole, and whoever asks."""
    with reading(store) as records:
        return [Job.of(row) for row in records.execute(f"SELECT * FROM jobs WHERE {condition}", values)]


def job(store: Store, viewer: Viewer, number: int) -> Job:
    if not (found := select(store, "id = ?", number) if 0 < number < 2**63 else []):
        raise NotFoundError(f"There is no job {number}.")
    return found[0].seen_by(viewer)


def recent(store: Store, viewer: Viewer, most: int = 50) -> list[Job]:
    """Those that the organiser launched and placements that play or have stopped; newest first."""
    condition = "priority IN (?, ?) OR state NOT IN ('queued', 'done') ORDER BY id DESC LIMIT ?"
    return [
        each.seen_by(viewer) for each in select(store, condition, Priority.FINAL, Priority.LAUNCHED, most)
    ]


def census(store: Store) -> dict[State, int]:
    with reading(store) as records:
        return dict(map(tuple, records.execute("SELECT state, count(*) FROM jobs GROUP BY state")))


def waiting(store: Store) -> int:
    return census(store).get("queued", 0)


def cancel(store: Store, viewer: Viewer, number: int) -> None:
    """What it has played is kept, for `resume`."""
    viewer.must_organise("cancel a job")
    if not _move(store, number, {"queued": "cancelled", "running": "cancelling"}):
        raise AleaError(f"Job {number} is {job(store, viewer, number).state}, so there is nothing to cancel.")


def resume(store: Store, viewer: Viewer, number: int) -> None:
    viewer.must_organise("resume a job")
    if not _move(store, number, {"cancelled": "queued", "failed": "queued", "cancelling": "running"}):
        raise AleaError(f"Job {number} is {job(store, viewer, number).state}, so there is nothing to resume.")


def _move(store: Store, number: int, moves: Mapping[State, State]) -> bool:
    fresh = ", crashes = 0" * ("failed" in moves)
    change = f"UPDATE jobs SET state = ?, message = '', ended = NULL{fresh} WHERE id = ? AND state = ?"
    with writing(store) as records:
        return any(records.execute(change, (new, number, old)).rowcount for old, new in moves.items())


# The rest is for the runner, of which a store has one.


def recover(store: Store) -> None:
    """After a crash. A job that keeps being there when it happens is put aside."""
    given_up = f"The service stopped {MOST_CRASHES} times while it played this job."
    with writing(store) as records:
        records.execute("UPDATE jobs SET state = 'cancelled' WHERE state = 'cancelling'")
        records.execute("UPDATE jobs SET state = 'queued', crashes = crashes + 1 WHERE state = 'running'")
        change = "UPDATE jobs SET state = 'failed', message = ? WHERE state = 'queued' AND crashes >= ?"
        records.execute(change, (given_up, MOST_CRASHES))


def take_next(store: Store) -> Job | None:
    if not waiting(store):
        return None
    with writing(store) as records:
        found = records.execute("SELECT id FROM jobs WHERE state = 'queued' ORDER BY priority, id").fetchone()
        if not found:
            return None
        change = "UPDATE jobs SET state = 'running', started = coalesce(started, ?) WHERE id = ?"
        records.execute(change, (stamp(), found[0]))
        return Job.of(records.execute("SELECT * FROM jobs WHERE id = ?", found[:1]).fetchone())


def note_progress(store: Store, running: Job, done: int, total: int) -> tuple[bool, bool]:
    """Whether the job is being cancelled, and whether a more urgent one waits."""
    with writing(store) as records:
        records.execute("UPDATE jobs SET done = ?, total = ? WHERE id = ?", (done, total, running.id))
        cancelling = "SELECT 1 FROM jobs WHERE id = ? AND state = 'cancelling'"
        urgent = "SELECT 1 FROM jobs WHERE state = 'queued' AND priority < ?"
        return (
            bool(records.execute(cancelling, (running.id,)).fetchone()),
            bool(records.execute(urgent, (running.priority,)).fetchone()),
        )


def put_back(store: Store, running: Job) -> None:
    _move(store, running.id, {"running": "queued", "cancelling": "cancelled"})


def finish(store: Store, running: Job, result: Mapping[str, Any]) -> None:
    change = "UPDATE jobs SET state = 'done', done = total, result = ?, ended = ? WHERE id = ?"
    with writing(store) as records:
        records.execute(change, (json.dumps(result, default=str), stamp(), running.id))


def fail(store: Store, running: Job, message: str) -> None:
    change = "UPDATE jobs SET state = 'failed', message = ?, ended = ? WHERE id = ?"
    with writing(store) as records:
        records.execute(change, (message, stamp(), running.id))


def runner_state(store: Store) -> str:
    """In words, why no job can be played now; empty if one can."""
    with reading(store) as records:
        return next((str(row[0]) for row in records.execute("SELECT state FROM runner")), "")


def note_runner_state(store: Store, state: str) -> None:
    with writing(store) as records:
        records.execute("REPLACE INTO runner VALUES (1, ?)", (state,))
