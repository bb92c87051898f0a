"""Machine code of compiled bots, kept so that each is compiled once.

A blob is made by the bot's own process before it has seen a deal. It is never opened here, and it goes only
to later hosts of the same bot. So it lies in a folder that no host can read, and the engine never loads.
"""

import functools
import hashlib
import os
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from sim import bundled
from sim.engine.jit import code_cache
from sim.installed import site_folders
from sim.players.confine.readable import bots_can_read

_MOST_IN_MEMORY, _MOST_ON_DISK = 2**27, 2**29  # bytes
_blobs: dict[tuple[str, str], str] = {}  # by version and function, for when the disk takes none
_lock = threading.Lock()


def recall(version: str, function: str) -> str | None:
    """Here a version is a bundle's `code_hash`, since the values of parameters change no code."""
    return _blobs.get((version, function)) or _on_disk(version).get(function)


def compiled_functions(version: str) -> list[str]:
    """Those of a bundle's bots that need no compiling."""
    return sorted({*_on_disk(version), *(function for own, function in list(_blobs) if own == version)})


def keep(version: str, function: str, blob: object) -> None:
    if isinstance(blob, str) and blob.isascii():
        _remember(version, function, blob)
        with suppress(OSError):  # that costs only time
            _write(version, function, blob)


def _remember(version: str, function: str, blob: str) -> None:
    with _lock:
        _blobs[version, function] = blob
        while sum(map(len, _blobs.values())) > _MOST_IN_MEMORY:
            del _blobs[next(iter(_blobs))]


def _folder() -> Path | None:
    folder = code_cache.cache_root() / "bots"
    return None if bots_can_read(folder) else folder


@functools.cache
def _platform() -> str:
    """All that the code depends on beside the bot: Alea's sources, Python, its packages and the processor."""
    from llvmlite import binding

    packages = sorted(path.name for folder in site_folders() for path in Path(folder).glob("*.dist-info"))
    processor = binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features()
    return _short_hash(repr((bundled.fingerprint(), sys.version, packages, processor)))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _checksum(version: str, content: bytes) -> bytes:
    return hashlib.sha256(version.encode() + content).digest()


def _on_disk(version: str) -> dict[str, str]:
    """By function. A damaged file is passed over, and replaced once its bot has been compiled again."""
    folder, found = _folder(), {}
    for path in folder.glob(f"{version}-*") if folder else ():
        with suppress(OSError):
            if path.name.startswith(f"{version}-{_platform()}-"):
                stored = path.read_bytes()
                if stored[:32] == _checksum(version, stored[32:]):
                    function, _, blob = stored[32:].decode().partition("\n")
                    found[function] = blob
                    _remember(version, function, blob)
                    path.touch()  # the least recently used go first
    return found


def _write(version: str, function: str, blob: str) -> None:
    if not (folder := _folder()):
        return
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    content = f"{function}\n{blob}".encode()
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        file.write(_checksum(version, content) + content)
    Path(file.name).replace(folder / f"{version}-{_platform()}-{_short_hash(function)}")
    room = _MOST_ON_DISK
    for entry in sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime):
        room -= entry.stat().st_size
        if room < 0:
            Path(entry.path).unlink(missing_ok=True)
