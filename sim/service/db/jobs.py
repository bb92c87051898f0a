"""The tables `jobs` and `runner`. A job is a row, so a crash loses none."""

import json
import secrets
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from enum import IntEnum
from typing import Any, Literal

from pydantic import BaseModel

from sim.service.db.database import Records, reading, stamp, writing
from sim.store import Store

State = Literal["queued", "running", "cancelling", "cancelled", "failed", "done"]
MOST_CRASHES = 5
TURN_SECONDS = 20  # for which a job may keep the workers while another author's waits
_CHARGED_FOR = timedelta(hours=1)


class Priority(IntEnum):
    """The lowest is played first."""

    FINAL = 0
    PLACEMENT = 1  # at the game's usual table
    LAUNCHED = 2  # also authors' challenges and diagnoses, and the placements of costly bots
    SETTLING = 3  # of the ladder for the game's usual table
    OTHER_PLACEMENT = 4
    OTHER_SETTLING = 5
    ENTRY_DIAGNOSIS = 6  # after a contest's final


class Job(BaseModel):
    id: int
    key: str | None  # of a job that the service wants once
    kind: str
    title: str
    spec: dict[str, Any]
    seed: str
    priority: int
    author: str  # to whom its time is charged; empty for the organiser's and the service's own
    seconds: float  # for which it has had the workers
    state: State
    done: int  # games
    total: int
    crashes: int
    message: str
    result: dict[str, Any]
    created: datetime
    started: datetime | None
    ended: datetime | None

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running", "cancelling")


def _selected(records: Records, condition: str, *values: object) -> list[Job]:
    rows = records.execute(f"SELECT * FROM jobs WHERE {condition}", values)
    return [Job(**{**row, **{name: json.loads(row[name]) for name in ("spec", "result")}}) for row in rows]


def _has_any(records: Records, condition: str, *values: object) -> bool:
    return bool(records.execute(f"SELECT 1 FROM jobs WHERE {condition}", values).fetchone())


def _read(store: Store, condition: str, *values: object) -> list[Job]:
    with reading(store) as records:
        return _selected(records, condition, *values)


def by_number(store: Store, number: int) -> Job | None:
    return next(iter(_read(store, "id = ?", number)), None) if 0 < number < 2**63 else None


def by_keys(store: Store, keys: Iterable[str]) -> dict[str | None, Job]:
    found = _read(store, "key IN (SELECT value FROM json_each(?))", json.dumps(list(keys)))
    return {job.key: job for job in found}


def with_key_prefix(store: Store, prefix: str) -> list[Job]:
    """Oldest first."""
    return _read(store, "key >= ? AND key < ? ORDER BY id", prefix, f"{prefix}\U0010ffff")


def number_of(records: Records, key: str | None) -> int | None:
    return next((job.id for job in _selected(records, "key = ?", key)), None)


def recent(store: Store, most: int) -> list[Job]:
    """Finals, launched jobs, and the placements that are playing or have stopped; newest first."""
    condition = "priority IN (?, ?) OR state NOT IN ('queued', 'done') ORDER BY id DESC LIMIT ?"
    return _read(store, condition, Priority.FINAL, Priority.LAUNCHED, most)


def last_done(store: Store, kind: str, most: int) -> list[Job]:
    return _read(store, "kind = ? AND state = 'done' ORDER BY id DESC LIMIT ?", kind, most)


def never_started(store: Store, kind: str) -> list[Job]:
    return _read(store, "kind = ? AND state = 'queued' AND started IS NULL", kind)


def count_by_state(store: Store) -> dict[State, int]:
    with reading(store) as records:
        return dict(map(tuple, records.execute("SELECT state, count(*) FROM jobs GROUP BY state")))


def waiting(store: Store) -> int:
    return count_by_state(store).get("queued", 0)


def unfinished_on_seed(store: Store, seed: str) -> list[Job]:
    """Those that play on it, as in `is_seed_in_use`. The newest comes first."""
    return _read(store, "state != 'done' AND instr(? || '/', seed || '/') = 1 ORDER BY id DESC", seed)


def is_seed_in_use(store: Store, seed: str) -> bool:
    """A job of several runs, such as a sweep, plays them all on its seed, or on `SEED/PURPOSE`."""
    with reading(store) as records:
        return _has_any(records, "state != 'done' AND instr(? || '/', seed || '/') = 1", seed)


def enqueue(
    records: Records,
    kind: str,
    title: str,
    spec: Mapping[str, Any],
    priority: Priority,
    *,
    key: str | None = None,
    seed: str | None = None,
    author: str = "",
) -> int:
    """Where the key is taken, this gives that job's number and adds none."""
    if known := number_of(records, key):
        return known
    values = (key, kind, title, json.dumps(spec), seed or _new_seed(), priority, author, stamp())
    columns = "key, kind, title, spec, seed, priority, author, created, state"
    insert = f"INSERT INTO jobs ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'queued')"
    return records.execute(insert, values).lastrowid or 0


def _new_seed() -> str:
    return secrets.token_hex(16)


def release_key(records: Records, key: str) -> None:
    records.execute("UPDATE jobs SET key = NULL WHERE key = ?", (key,))


def drop_if_idle(records: Records, numbers: Iterable[int]) -> bool:
    """Whether any was dropped."""
    change = "DELETE FROM jobs WHERE id = ? AND state NOT IN ('running', 'cancelling')"
    return records.executemany(change, [(each,) for each in numbers]).rowcount > 0


def cancel(store: Store, number: int) -> bool:
    return _change_state(store, number, {"queued": "cancelled", "running": "cancelling"})


def resume(store: Store, number: int) -> bool:
    return _change_state(store, number, {"cancelled": "queued", "failed": "queued", "cancelling": "running"})


def _change_state(store: Store, number: int, changes: Mapping[State, State]) -> bool:
    """False if the job is in none of these states."""
    crashes = "0" if "failed" in changes else "crashes"
    columns = f"state = ?, message = '', ended = NULL, crashes = {crashes}"
    change = f"UPDATE jobs SET {columns} WHERE id = ? AND state = ?"
    with writing(store) as records:
        return any(records.execute(change, (new, number, old)).rowcount for old, new in changes.items())


# The rest is for the runner, of which a store has one.


def recover(store: Store) -> None:
    """After a crash. A job fails once the service has crashed `MOST_CRASHES` times while playing it."""
    given_up = f"The service crashed {MOST_CRASHES} times while it was playing this job."
    with writing(store) as records:
        records.execute("UPDATE jobs SET state = 'cancelled' WHERE state = 'cancelling'")
        records.execute("UPDATE jobs SET state = 'queued', crashes = crashes + 1 WHERE state = 'running'")
        change = "UPDATE jobs SET state = 'failed', message = ? WHERE state = 'queued' AND crashes >= ?"
        records.execute(change, (given_up, MOST_CRASHES))


def retry_failed(store: Store, kinds: Iterable[str]) -> None:
    """But for those that crashed the service."""
    change = "UPDATE jobs SET state = 'queued', message = '', ended = NULL"
    with writing(store) as records:
        values = [(kind, MOST_CRASHES) for kind in kinds]
        records.executemany(f"{change} WHERE state = 'failed' AND kind = ? AND crashes < ?", values)


def turns_taken(records: Records) -> Counter[str]:
    """The whole turns that each author's checks and jobs have had in the last hour. Settling is nobody's."""
    query = """SELECT author, cast(sum(seconds) / :turn AS INTEGER) FROM (
        SELECT author, seconds FROM submissions WHERE received > :since UNION ALL
        SELECT author, seconds FROM jobs WHERE (author != '' OR priority = :launched)
            AND (state IN ('queued', 'running') OR ended > :since)) GROUP BY author"""
    since = stamp(datetime.now(UTC) - _CHARGED_FOR)
    found = records.execute(query, {"turn": TURN_SECONDS, "since": since, "launched": Priority.LAUNCHED})
    return Counter(dict(map(tuple, found)))


def _next_in_line(records: Records, states: str = "'queued'") -> int | None:
    """The most urgent, then that of the author who has had least, then the oldest."""
    turns = turns_taken(records)
    rows = records.execute(f"SELECT id, priority, author FROM jobs WHERE state IN ({states})")
    first = min(rows, key=lambda row: (row["priority"], turns[row["author"]], row["id"]), default=None)
    return first and first["id"]


def take_next(store: Store) -> Job | None:
    if not waiting(store):
        return None
    with writing(store) as records:
        if not (found := _next_in_line(records)):
            return None
        change = "UPDATE jobs SET state = 'running', started = coalesce(started, ?) WHERE id = ?"
        records.execute(change, (stamp(), found))
        return _selected(records, "id = ?", found)[0]


def note_progress(store: Store, running: Job, done: int, total: int, seconds: float) -> tuple[bool, bool]:
    """Whether the job is being cancelled, and whether it must make way. It was taken `seconds` ago."""
    had, priority = running.seconds + seconds, running.priority
    if priority == Priority.PLACEMENT and had > TURN_SECONDS:
        priority = Priority.LAUNCHED
    with writing(store) as records:
        change = "UPDATE jobs SET done = ?, total = ?, seconds = ?, priority = ? WHERE id = ?"
        records.execute(change, (done, total, had, priority, running.id))
        is_cancelling = _has_any(records, "id = ? AND state = 'cancelling'", running.id)
        if seconds < TURN_SECONDS:
            return is_cancelling, _has_any(records, "state = 'queued' AND priority < ?", priority)
        first = _next_in_line(records, "'queued', 'running'")
        return is_cancelling, first is not None and first != running.id


def put_back(store: Store, running: Job) -> None:
    _change_state(store, running.id, {"running": "queued", "cancelling": "cancelled"})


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
