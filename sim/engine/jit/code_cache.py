"""Where compiled code is kept between launches."""

import contextlib
import functools
import hashlib
import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs

_LONGEST_WAIT_SECONDS = 120
_UNUSED_SECONDS = 30 * 24 * 3600
_SPARE_PREFIX = "alea-cache-"
_NEVER_COMPILED = ("lab.py", "situations.py")

_failures: list[OSError] = []  # of writes, since the user was last told


def cache_root() -> Path:
    """Where all of Alea's caches live. Hosts may read `cache_folder` in it, and nothing else.

    That is `ALEA_CACHE`, or else the user's cache folder. Where that cannot be written, as under a
    read-only home, it is a private folder among the temporary files.
    """
    if named := os.environ.get("ALEA_CACHE"):
        return Path(named)
    usual = _usual_root()
    with contextlib.suppress(OSError):
        nearest = next(folder for folder in (usual, *usual.parents) if folder.exists())
        if nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK):
            return usual
    return _spare_root() or usual


def _usual_root() -> Path:
    with contextlib.suppress(RuntimeError):
        if (folder := platformdirs.user_cache_path("alea", appauthor=False)).is_absolute():
            return folder
    return Path(os.devnull, "alea")  # a user without a home, as in some containers


def _spare_root() -> Path | None:
    if sys.platform == "win32":
        return None
    try:
        folder = Path(tempfile.gettempdir(), f"{_SPARE_PREFIX}{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError:
        return None
    return folder if _is_private(folder) else None


def _is_private(folder: Path) -> bool:
    """Anyone can take a name among the temporary files, and what is loaded from the cache is run."""
    try:
        found = folder.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077


def _is_spare() -> bool:
    return sys.platform != "win32" and cache_folder().parent.name == f"{_SPARE_PREFIX}{os.getuid()}"


@functools.cache
def cache_folder() -> Path:
    """One folder for each state of the sources. numba's own cache misses changes in called functions.

    A named game shares the folder: its `stamp` is in the names of its files.
    """
    package = Path(__file__).parents[2]
    sources = hashlib.sha256(sys.version.encode())
    for path in sorted([*package.glob("engine/**/*.py"), *package.glob("games/**/*.py")]):
        sources.update(path.read_bytes() if path.name not in _NEVER_COMPILED else b"")
    return cache_root() / f"compiled-{sources.hexdigest()[:16]}"


def read(name: str) -> bytes | None:
    if _is_spare() and not _is_private(cache_folder().parent):  # it was cleared away, and made by another
        return None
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
            lock = filelock.FileLock(cache_folder() / f"{name}.lock", timeout=_LONGEST_WAIT_SECONDS)
            held.enter_context(lock)
        yield


def _make_folder() -> None:
    folder = cache_folder()
    if not folder.exists():
        _remove_old_folders()
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        if _is_spare():  # a read-only home may hold code from the time when it was installed
            for file in (_usual_root() / folder.name).glob("*"):
                with contextlib.suppress(OSError):
                    shutil.copyfile(file, folder / file.name)


def write(name: str, code: bytes) -> None:
    """A cache that cannot be written costs time only. `take_warning` tells of it."""
    unfinished = None
    try:
        _make_folder()
        with tempfile.NamedTemporaryFile(dir=cache_folder(), delete=False) as file:
            unfinished = Path(file.name)
            file.write(hashlib.sha256(code).digest() + code)
        unfinished.replace(cache_folder() / name)
    except OSError as error:
        if read(name) is None:  # Windows refuses to replace the same code while another process reads it
            _failures.append(error)
        if unfinished:
            with contextlib.suppress(OSError):
                unfinished.unlink()


def take_warning() -> str | None:
    """Why code that was compiled since the last call could not be kept, if any could not."""
    if not _failures:
        return None
    cause = _failures[0].strerror or _failures[0]
    _failures.clear()
    return (
        f"Compiled code cannot be kept in {cache_folder().parent} ({cause}), so every command compiles it "
        "again. Set ALEA_CACHE to a folder that only you can write."
    )


def _remove_old_folders() -> None:
    for folder in cache_root().glob("compiled-*"):
        if folder.stat().st_mtime < time.time() - _UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
