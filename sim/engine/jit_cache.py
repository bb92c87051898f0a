"""Where compiled code is kept between launches."""

import contextlib
import functools
import hashlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs

_LONGEST_WAIT_SECONDS = 120
_UNUSED_SECONDS = 30 * 24 * 3600


def cache_root() -> Path:
    return Path(os.environ.get("ALEA_CACHE") or platformdirs.user_cache_path("alea", appauthor=False))


@functools.cache
def cache_folder() -> Path:
    """One folder for each state of the sources. numba's own cache misses changes in called functions.

    A named game shares the folder: its `stamp` is in the names of its files.
    """
    package = Path(__file__).parents[1]
    sources = hashlib.sha256(sys.version.encode())
    for path in sorted([*package.glob("engine/**/*.py"), *package.glob("games/**/*.py")]):
        sources.update(path.read_bytes() if path.name != "lab.py" else b"")  # it only reads results
    return cache_root() / f"compiled-{sources.hexdigest()[:16]}"


def read(name: str) -> bytes | None:
    try:
        content = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    checksum, code = content[:32], content[32:]
    return code if hashlib.sha256(code).digest() == checksum else None


@contextlib.contextmanager
def making(name: str) -> Iterator[None]:
    """Wait for any other process that is making this code, rather than take a core from it."""
    import filelock  # a plain bot's process has no need of it

    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):  # a timeout is one too
            _make_folder()
            held.enter_context(
                filelock.FileLock(cache_folder() / f"{name}.lock", timeout=_LONGEST_WAIT_SECONDS)
            )
        yield


def _make_folder() -> None:
    if not cache_folder().exists():
        _remove_old_folders()
        cache_folder().mkdir(parents=True, exist_ok=True)


def write(name: str, code: bytes) -> None:
    """A cache that cannot be written costs time only."""
    with contextlib.suppress(OSError):
        _make_folder()
        with tempfile.NamedTemporaryFile(dir=cache_folder(), delete=False) as file:
            file.write(hashlib.sha256(code).digest() + code)
        Path(file.name).replace(cache_folder() / name)


def _remove_old_folders() -> None:
    for folder in cache_root().glob("compiled-*"):
        if folder.stat().st_mtime < time.time() - _UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
