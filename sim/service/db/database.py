"""The service's records, in one SQLite file."""

import contextlib
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import TypeAlias
from urllib.parse import quote

from sim.errors import StoreError
from sim.service.db.schema import FORMAT, upgrade
from sim.store import Store
from sim.store.files import StoreWriteError, write_folder, writing_to

Records: TypeAlias = sqlite3.Connection  # within `reading` or `writing`

_PATIENCE_SECONDS = 30
_PRIVATE = 0o700
_DISK_ERRORS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")


def make_folder(store: Store) -> None:
    """It appears together with its database, so that a folder without one is always damage."""
    if os.path.lexists(store.service):
        return
    with writing_to(store.service), tempfile.TemporaryDirectory() as folder:
        with _connected(store, Path(folder, "new.db"), "rwc") as records:
            records.execute("BEGIN")
            upgrade(records, 0)
            records.execute("COMMIT")
        write_folder(store.service, {store.database.name: Path(folder, "new.db").read_bytes()}, _PRIVATE)


def stamp(time: datetime | None = None) -> str:
    """As stored: of one length and in UTC, so that stamps sort as their times do."""
    return (time or datetime.now(UTC)).astimezone(UTC).isoformat(timespec="microseconds")


@contextlib.contextmanager
def reading(store: Store) -> Iterator[Records]:
    """One consistent state. It changes no file: an older format, or none, is upgraded in memory."""
    with _as_stored(store) as (records, version):
        if version < FORMAT:
            with _connected(store, None) as copy:
                records.backup(copy)
                upgrade(copy, version)
                yield copy
        else:
            yield records


@contextlib.contextmanager
def writing(store: Store) -> Iterator[Records]:
    """All of the changes, safely on the disk, or none."""
    make_folder(store)
    with _as_stored(store, "BEGIN IMMEDIATE") as (records, version):
        upgrade(records, version)
        yield records
        records.execute("COMMIT")


@contextlib.contextmanager
def copying(store: Store, target: Store) -> Iterator[None]:
    """Copy any records, in their own format. Nobody can change them until the block ends."""
    with _as_stored(store) as (records, version):
        if version:
            with writing_to(target.service):
                target.service.mkdir(_PRIVATE, parents=True)
            with _connected(target, target.database, "rwc") as copy:
                records.backup(copy)
        yield
    if version:
        with _connected(store, target.database) as copy:
            _check(copy, store)


def check(store: Store) -> None:
    """Read every page, where a query would find only the damage that it meets."""
    with _as_stored(store) as (records, _):
        _check(records, store)


def _check(records: Records, store: Store) -> None:
    if records.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
        raise _damaged(store)


@contextlib.contextmanager
def _as_stored(store: Store, begin: str = "BEGIN") -> Iterator[tuple[Records, int]]:
    """In a transaction, with their format. That is 0 in a store that never had any."""
    has_records = os.path.lexists(store.service)
    if has_records and os.access(store.service, os.X_OK) and not store.database.exists():
        raise _damaged(store)
    with _connected(store, store.database if has_records else None) as records:
        records.execute(begin)
        version: int = records.execute("PRAGMA user_version").fetchone()[0]
        if has_records and version < 1:  # SQLite takes an empty file for a new database
            raise _damaged(store)
        if version > FORMAT:
            raise StoreError(
                f"{store.database} has format {version}, and this Alea reads up to {FORMAT}. Upgrade Alea."
            )
        yield records, version


def _damaged(store: Store) -> StoreError:
    """Starting afresh must be a choice: without the records, the service would ask nobody for a token."""
    state = "damaged" if os.path.lexists(store.database) else "missing, so the store is damaged"
    return StoreError(
        f"{store.database} is {state}. Restore it from a backup. Or move the folder {store.service} away, "
        "to begin again without any tokens, receipts or contests."
    )


@contextlib.contextmanager
def _connected(store: Store, file: Path | None, mode: str = "rw") -> Iterator[Records]:
    address = f"{_uri(file.absolute())}?mode={mode}" if file else ":memory:"
    try:
        opened = sqlite3.connect(address, _PATIENCE_SECONDS, isolation_level=None, uri=True)
        with contextlib.closing(opened) as records:
            records.row_factory = sqlite3.Row
            yield records
    except sqlite3.DatabaseError as error:
        cause = getattr(error, "sqlite_errorname", "")
        if cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise _damaged(store) from None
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
