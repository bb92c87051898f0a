"""The service's records, in one SQLite file."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import PurePath
from typing import TypeAlias
from urllib.parse import quote

from sim.errors import StoreError
from sim.store import Store
from sim.store.files import StoreWriteError, writing_to

Records: TypeAlias = sqlite3.Connection  # within `reading` or `writing`

FORMAT = 1
_PATIENCE_SECONDS = 30
_DISK_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")
_TABLES = (
    """tokens (
        hash TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, issued TEXT NOT NULL, revoked TEXT)""",
    """jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, kind TEXT NOT NULL, title TEXT NOT NULL,
        spec TEXT NOT NULL, seed TEXT NOT NULL, priority INTEGER NOT NULL, state TEXT NOT NULL,
        done INTEGER NOT NULL DEFAULT 0, total INTEGER NOT NULL DEFAULT 0, crashes INTEGER NOT NULL DEFAULT 0,
        message TEXT NOT NULL DEFAULT '', result TEXT NOT NULL DEFAULT '{}',
        created TEXT NOT NULL, started TEXT, ended TEXT)""",
    """submissions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, author TEXT NOT NULL, received TEXT NOT NULL,
        file_name TEXT NOT NULL, function TEXT, game TEXT, description TEXT, digest TEXT NOT NULL,
        outcome TEXT NOT NULL, crashes INTEGER NOT NULL DEFAULT 0, bot TEXT, report TEXT)""",
    "uploads (submission INTEGER PRIMARY KEY, content BLOB NOT NULL)",
    """boards (
        game TEXT, players INTEGER, basis TEXT NOT NULL, board TEXT NOT NULL, PRIMARY KEY (game, players))""",
    """ratings (
        game TEXT NOT NULL, players INTEGER NOT NULL, author TEXT NOT NULL, name TEXT NOT NULL,
        version TEXT NOT NULL, time TEXT NOT NULL, elo REAL NOT NULL, elo_low REAL, elo_high REAL,
        games INTEGER NOT NULL)""",
    "contests (name TEXT PRIMARY KEY, record TEXT NOT NULL)",
    "runner (only INTEGER PRIMARY KEY, state TEXT NOT NULL)",
)
_INDEXES = ("ratings_of_bot ON ratings (game, players, author, name)", "jobs_by_state ON jobs (state)")


def make_folder(store: Store) -> None:
    with writing_to(store.service):
        store.service.mkdir(mode=0o700, parents=True, exist_ok=True)


def stamp(time: datetime | None = None) -> str:
    """As stored: of one length and in UTC, so that stamps sort as their times do."""
    return (time or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")


@contextlib.contextmanager
def reading(store: Store) -> Iterator[Records]:
    """One consistent state. It creates no file: a store without a service reads as empty tables."""
    with _connected(store, store.database.is_file() and "rw") as records:
        records.execute("BEGIN")
        if not _format(records, store):
            with _connected(store, False) as empty:
                _create_tables(empty)
                yield empty
        else:
            yield records


@contextlib.contextmanager
def writing(store: Store) -> Iterator[Records]:
    """All of the changes, safely on the disk, or none."""
    make_folder(store)
    with _connected(store, "rwc") as records:
        records.execute("BEGIN IMMEDIATE")
        if not _format(records, store):
            _create_tables(records)
        yield records
        records.execute("COMMIT")


@contextlib.contextmanager
def _connected(store: Store, mode: str | bool) -> Iterator[Records]:
    address = f"{_uri(store.database.absolute())}?mode={mode}" if mode else ":memory:"
    try:
        opened = sqlite3.connect(address, _PATIENCE_SECONDS, isolation_level=None, uri=True)
        with contextlib.closing(opened) as records:
            records.row_factory = sqlite3.Row
            yield records
    except sqlite3.DatabaseError as error:
        cause = getattr(error, "sqlite_errorname", "")
        if cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise StoreError(f"{store.database} is damaged. Restore it from a backup.") from None
        if cause.startswith(_DISK_ERRORS):
            raise StoreWriteError(
                f"Cannot use {store.database}: {error}. Check who owns it, that its disk has free space, "
                "and that the disk can lock files. Some network disks cannot."
            ) from None
        raise


def _uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so the server of a Windows share stays in the path: file:////server."""
    text = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file://{text}" if text.startswith("/") else f"file:///{text}"


def _format(records: Records, store: Store) -> int:
    version: int = records.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise StoreError(
            f"{store.database} has format {version}, and this Alea reads up to {FORMAT}. Upgrade Alea."
        )
    return version


def _create_tables(records: Records) -> None:
    for table in _TABLES:
        records.execute(f"CREATE TABLE {table}")
    for index in _INDEXES:
        records.execute(f"CREATE INDEX {index}")
    records.execute(f"PRAGMA user_version = {FORMAT}")
