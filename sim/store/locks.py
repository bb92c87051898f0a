"""One writer at a time for a run, a sweep or a service."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path

import filelock

from sim.errors import StoreError
from sim.store import files

LOCK = "lock"
GLANCE_SECONDS = 0.5  # `is_held` holds a lock for a moment, which must not turn a writer away


class TakenError(StoreError):
    """Another process holds the lock."""


def is_held(file: Path) -> bool:
    """Asking writes nothing."""
    try:
        with file.open("rb") as lock:
            if sys.platform == "win32":
                lock.read(1)  # refused while it is locked
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, PermissionError if sys.platform == "win32" else BlockingIOError)
    return False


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
