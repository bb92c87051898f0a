"""What the engine's side needs from a bot's process, however it was started."""

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Any

import psutil

from sim import game_folders
from sim.engine.jit import code_cache
from sim.installed import own_site_folders
from sim.players.confine.readable import package_folders
from sim.players.text import harmless

OUTPUT_BYTES = 2**16
_NEEDED_TO_START = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "NUMBA")
# Ctrl-C must reach only the command, which then ends its helpers in order.
_DETACHED: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    _DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
# Imports the caller's own copy of Alea, then looks for libraries where the caller does. The environment's
# layers are noted first, since the folders around Alea's own libraries may come from PYTHONPATH.
_BOOTSTRAP = """\
import site, sys
sys.path.insert(0, {home!r})
import sim
del sys.path[0]
for folder in {sites!r}:
    if folder not in sys.path:
        site.addsitedir(folder)
from sim.installed import layers
layers()
sys.path += [folder for folder in {packages!r} if folder not in sys.path]
from {module} import main
main()
"""


class NumbaUse(Enum):
    NONE, LOADING, COMPILING = range(3)


class Output:
    """The beginning of what a bot printed, and a count of the rest."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._dropped = 0

    def add(self, data: bytes, dropped: int = 0) -> None:
        room = OUTPUT_BYTES - len(self._kept)
        self._kept += data[:room]
        self._dropped += dropped + max(0, len(data) - room)

    def take(self) -> str:
        text = harmless(self._kept.decode(errors="replace"), OUTPUT_BYTES)
        note = f"\n[{self._dropped:,} more bytes of output were dropped]\n" if self._dropped else ""
        self._kept, self._dropped = bytearray(), 0
        return text + note


class Process(ABC):
    """The pid stays this process's until `end` returns, so it is safe to measure and to signal."""

    pid: int
    output: Output

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Raises OSError if the process is gone or does not read."""

    @abstractmethod
    def read(self, timeout: float) -> bytes | None:
        """What the process sent: None if nothing yet, and empty once it has hung up."""

    @abstractmethod
    def collect_output(self) -> None:
        """Move what has been printed so far to `output`."""

    @abstractmethod
    def cpu_seconds(self) -> float:
        """Of all its threads; 0 when that can no longer be read."""

    @abstractmethod
    def is_runnable(self) -> bool:
        """Whether it is known to be on a core, or queueing for one."""

    @abstractmethod
    def end(self) -> int | None:
        """Kill it if it lives. Return its exit status, or minus its signal, or None if that is lost."""

    def resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self.pid).memory_info().rss
        return 0


def start_main(module: str, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    """Run `main()` of one of our modules, unbuffered and blind to the working folder."""
    home, *packages = (str(folder.parent) for folder in package_folders())
    script = _BOOTSTRAP.format(home=home, sites=own_site_folders(), packages=packages, module=module)
    return start_python("-P", "-u", "-X", "utf8", "-c", script, *arguments, **streams)


def start_python(*arguments: str | Path, **streams: Any) -> subprocess.Popen[bytes]:
    """Without this process's environment, working folder and terminal."""
    # A virtual environment's python.exe is only a launcher, whose CPU time would say nothing.
    python = getattr(sys, "_base_executable", sys.executable) if sys.platform == "win32" else sys.executable
    root = Path(sys.executable).anchor
    return subprocess.Popen([python, *arguments], env=_clean_environment(), cwd=root, **_DETACHED, **streams)


def _clean_environment() -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ},
        **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
        "PYTHONHASHSEED": "0",
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MiB of the memory limit
        "ALEA_CACHE": str(code_cache.cache_root().absolute()),
        **game_folders.for_children(),
    }
