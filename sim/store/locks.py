"""One writer at a time for a run or a sweep."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from sim.errors import AleaError
from sim.store import files

LOCK = "lock"


@contextlib.contextmanager
def holding(folder: Path, patience: float = 0) -> Iterator[None]:
    """The system lets go of it when the process ends, however it ends. `patience` is in seconds."""
    lock = filelock.FileLock(folder / LOCK)
    with files.writing_to(folder):
        try:
            lock.acquire(timeout=patience)
        except filelock.Timeout:
            raise AleaError(f"Another command is playing {folder.name!r}. Wait for it, or stop it.") from None
    try:
        yield
    finally:
        lock.release()
