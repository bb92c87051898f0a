"""One writer at a time for a run, a sweep or a service."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from sim.errors import StoreError
from sim.store import files

LOCK = "lock"


class TakenError(StoreError):
    """Another process holds the lock."""


def holding(folder: Path, patience: float = 0) -> contextlib.AbstractContextManager[None]:
    """Hold the folder of a run or a sweep."""
    taken = f"Another command is playing {folder.name!r}. Wait for it, or stop it."
    return holding_file(folder / LOCK, taken, patience)


@contextlib.contextmanager
def holding_file(file: Path, if_taken: str, patience: float = 0) -> Iterator[None]:
    """The system lets go of it when the process ends, however it ends. `patience` is in seconds."""
    lock = filelock.FileLock(file)
    with files.writing_to(file.parent):
        try:
            lock.acquire(timeout=patience)
        except filelock.Timeout:
            raise TakenError(if_taken) from None
    try:
        yield
    finally:
        lock.release()
