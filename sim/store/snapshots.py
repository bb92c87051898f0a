"""A second store that stands still while the first is in use. Hard links make it quick and small.

Alea replaces files and never changes one in place, so a link keeps what a file was at that moment.
"""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sim.errors import StoreError
from sim.store import Store, files, locks
from sim.store.runs import MANIFEST, SUMMARY


@contextlib.contextmanager
def room_for_snapshots(store: Store) -> Iterator[Path]:
    """A private folder, on the store's own disk if that may be written."""
    parent = store.root if os.access(store.root, os.W_OK) else Path(tempfile.gettempdir())
    with files.writing_to(parent):
        room = tempfile.TemporaryDirectory(prefix=files.UNFINISHED, dir=parent, ignore_cleanup_errors=True)
    with room as folder, locks.holding(Path(folder)):  # so that it is not taken for a leftover
        yield Path(folder)


def parts_of(store: Store) -> list[Path]:
    """Each bot, sweep and run, and the decks of launched jobs."""
    bots = (path for path in _children(store.bots) if path.is_dir())
    return [*bots, *_children(store.sweeps), *_children(store.runs), *_children(store.attachments)]


def _children(folder: Path) -> list[Path]:
    with _reading(), contextlib.suppress(FileNotFoundError):
        return sorted(path for path in folder.iterdir() if not path.name.startswith(files.UNFINISHED))
    return []


def pin(part: Path, store: Store, snapshot: Store) -> bool:
    """Put a file or a folder into the snapshot, whole. False, with nothing put there, if it is gone."""
    target = snapshot.root / part.relative_to(store.root)
    while os.path.exists(part):  # noqa: PTH110  (it never raises)
        with files.writing_to(target), contextlib.suppress(FileNotFoundError):
            target.parent.mkdir(parents=True, exist_ok=True)
            if part.parent in (store.runs, store.sweeps) and part.is_dir():
                _pin_played(part, target)
            else:
                _pin(part, target)
            if part.exists():
                return True
        shutil.rmtree(target, ignore_errors=True)
    return False


def _pin_played(folder: Path, target: Path) -> None:
    """A summary may count only shards that are there, and the manifest must cover all that are."""
    target.mkdir()
    _pin(folder / SUMMARY, target / SUMMARY)
    for path in _children(folder):
        if path.name not in (SUMMARY, MANIFEST, locks.LOCK):
            _pin(path, target / path.name)
    _pin(folder / MANIFEST, target / MANIFEST)


def _pin(source: Path, target: Path) -> None:
    if source.is_dir():
        target.mkdir()
        for path in _children(source):
            _pin(path, target / path.name)
    elif source.is_file():
        with _reading():
            source.open("rb").close()  # a link can be made even to a file that cannot be read
        try:
            target.hardlink_to(source.resolve() if source.is_symlink() else source)
        except OSError:
            shutil.copy2(source, target)


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise
    except OSError as error:
        raise StoreError(
            f"Cannot read {error.filename}: {error.strerror}. Run this as the user who owns the store."
        ) from None
