"""The doctor's checks of a store's disk and folders, whatever they hold."""

import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sim.errors import StoreError
from sim.phrases import listed
from sim.service.upkeep.problems import Problem
from sim.store import Store, files, locks

_LEAST_FREE_BYTES = 100 * 2**20
_ABANDONED_SECONDS = 600


def _place_of(store: Store) -> Path:
    """Where the store is, or where it would be made."""
    return next(folder for folder in (store.root, *store.root.parents) if os.path.isdir(folder))  # noqa: PTH112


def locking(store: Store) -> Iterator[Problem]:
    place = _place_of(store)
    if not os.access(place, os.W_OK):
        yield Problem(
            "permissions", place, f"You may not write in {place}. Run Alea as the user who owns it."
        )
        return
    try:
        with (
            files.writing_to(place),
            tempfile.TemporaryDirectory(prefix=files.UNFINISHED, dir=place) as folder,
            locks.holding(Path(folder)),
        ):
            keeps_others_out = locks.is_held(Path(folder, locks.LOCK))
    except StoreError as error:
        yield Problem("locks", place, str(error))
        return
    if not keeps_others_out:
        risk = f"The disk of {place} ignores locks, so two commands could write one run at once."
        yield Problem("locks", place, f"{risk} Keep the store on a local disk.")


def space(store: Store) -> Iterator[Problem]:
    place = _place_of(store)
    if (free := shutil.disk_usage(place).free) < _LEAST_FREE_BYTES:
        yield Problem("space", place, f"The disk of {place} has only {free >> 20} MB free. Free some space.")


def _paths(store: Store) -> Iterator[Path]:
    for own in filter(os.path.isdir, store.own_folders):
        yield own
        for parent, folders, names in os.walk(own):
            yield from (Path(parent, name) for name in folders + names)
            folders[:] = [name for name in folders if not name.startswith(files.UNFINISHED)]


def permissions(store: Store) -> Iterator[Problem]:
    """As after a command that was run with sudo. Most files are replaced, and need not be writable."""

    def is_closed(path: Path) -> bool:
        is_written = os.path.isdir(path) or path.name.endswith(locks.LOCK) or path == store.database  # noqa: PTH112
        return not os.access(path, os.R_OK | os.W_OK if is_written else os.R_OK) and os.path.lexists(path)

    if closed := sorted(filter(is_closed, _paths(store))):
        names = listed([str(path) for path in closed], most=3)
        fix = "Run Alea as the user who owns the store, and give that user all of its files."
        yield Problem("permissions", closed[0], f"You may not read or write {names}. {fix}")


def leftovers(store: Store) -> Iterator[Problem]:
    for path in [*store.root.glob(f"{files.UNFINISHED}*"), *_paths(store)]:
        if path.name.startswith(files.UNFINISHED) and _is_abandoned(path, store):
            remove = partial(shutil.rmtree, path) if path.is_dir() else partial(path.unlink, missing_ok=True)
            yield Problem(
                "leftover", path, f"A command that was killed left {path}.", remove, "It was removed."
            )


def _is_abandoned(path: Path, store: Store) -> bool:
    """A lock tells whether its writer is still there. Where no lock covers it, its age has to."""
    played = (folder for folder in path.parents if folder.parent in (store.runs, store.sweeps))
    guarded = store.bots if path.parent == store.bots else next(played, path)
    with contextlib.suppress(FileNotFoundError):
        if locks.is_held(guarded / locks.LOCK):
            return False
        is_old = path.stat().st_mtime < time.time() - _ABANDONED_SECONDS
        return is_old or guarded != path
    return False
