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
from sim.service.db.schema import FORMAT, upgrade
from sim.store import Store
from sim.store.files import StoreWriteError, writing_to

Records: TypeAlias = sqlite3.Connection  # within `reading` or `writing`

_PATIENCE_SECONDS = 30
_DISK_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")


def make_folder(store: Store) -> None:
    with writing_to(store.service):
        store.service.mkdir(mode=0o700, parents=True, exist_ok=True)


def stamp(time: datetime | None = None) -> str:
    """As stored: of one length and in UTC, so that stamps sort as their times do."""
    return (time or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")


@contextlib.contextmanager
def reading(store: Store) -> Iterator[Records]:
    """One consistent state. It changes no file: an older format, or none, is upgraded in memory."""
    with _connected(store, store.database.is_file() and "rw") as records:
        records.execute("BEGIN")
        if (version := _format(records, store)) < FORMAT:
            with _connected(store, False) as copy:
                records.backup(copy)
                upgrade(copy, version)
                yield copy
        else:
            yield records


@contextlib.contextmanager
def writing(store: Store) -> Iterator[Records]:
    """All of the changes, safely on the disk, or none."""
    make_folder(store)
    with _connected(store, "rwc") as records:
        records.execute("BEGIN IMMEDIATE")
        upgrade(records, _format(records, store))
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
