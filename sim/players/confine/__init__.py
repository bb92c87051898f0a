"""Takes from a process all that a bot does not need. docs/security.md says what that protects."""

import ctypes
import functools
import os
import sys
from contextlib import suppress
from pathlib import Path

from sim.engine.jit import code_cache
from sim.players.confine import landlock, seccomp
from sim.players.confine.libc import prctl, syscall
from sim.players.confine.memory import limit_memory, lower_limit
from sim.players.confine.readable import bots_can_read, readable_paths

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_NO_NEW_PRIVS = 1, 4, 38
_CAPABILITY_HEADER, _NO_CAPABILITIES = (ctypes.c_uint32 * 2)(0x20080522), (ctypes.c_uint32 * 6)()
_SIGKILL = 9
_OPEN_FILES = 64
# Too small for a file, and the one limit at which the kernel gives no dump to a program such as apport.
_NO_CORE_DUMP = 1
_CORE_PATTERN = Path("/proc/sys/kernel/core_pattern")


def confinement_gap() -> str | None:
    """One line on what this system lacks to confine bots, or None if it lacks nothing."""
    if (cause := why_unconfined()) is None:
        return None
    return f"Bots are not confined ({cause}): they can use your files and network, so run only trusted ones."


def why_unconfined() -> str | None:
    if sys.platform != "linux":
        return "this system is not Linux"
    if not seccomp.is_available():
        return "Alea has no system-call filter for this kernel or processor"
    if landlock.version() < 1:
        return "Landlock (Linux 5.13 or later) is missing or switched off"
    return None


def prepare_to_confine() -> None:
    """Do once, in the process that forks hosts, the part of confining that is the same for all."""
    import resource

    lower_limit(resource.RLIMIT_CORE, _NO_CORE_DUMP)
    _dumps_ignore_the_limit()
    _readable_by_all()
    seccomp.program()
    landlock.version()  # loads the C library's functions
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    # Imports must not even look in a folder that will be closed, such as a checkout.
    sys.path[:] = [folder for folder in sys.path if bots_can_read(Path(folder))]


def confine(folder: Path, memory: int, parent: int) -> None:
    """Confine this process for good, with its bot's `folder`. It has one thread, and dies with `parent`.

    That parent has called `prepare_to_confine`. A fresh fork copies each page that it touches, so this
    runs as little Python as it can.
    """
    import resource

    with suppress(OSError):  # when the machine runs out of memory, a bot goes first
        score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
        try:
            os.write(score, b"1000")
        finally:
            os.close(score)
    limit_memory(memory)
    lower_limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
    lower_limit(resource.RLIMIT_FSIZE, 0)
    syscall(seccomp.number("capset"), _CAPABILITY_HEADER, _NO_CAPABILITIES)
    if _dumps_ignore_the_limit():
        prctl(_PR_SET_DUMPABLE, 0)
    folders, files = _readable_by_all()
    landlock.restrict([*folders, bytes(folder)], files)
    prctl(_PR_SET_PDEATHSIG, _SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
    seccomp.restrict()


@functools.cache
def _readable_by_all() -> tuple[list[bytes], list[bytes]]:
    """The folders and the files. Of Alea's caches, only the engine's own code is among them."""
    paths = [Path(path) for path in readable_paths()]
    folders = [code_cache.cache_folder(), *(path for path in paths if path.is_dir())]
    return [bytes(path) for path in folders], [bytes(path) for path in paths if path not in folders]


@functools.cache
def _dumps_ignore_the_limit() -> bool:
    """If so, a host is marked as not to be dumped. Otherwise it is not, since that hides it from tools."""
    import resource

    try:
        receiver = _CORE_PATTERN.read_bytes()[:1]
    except OSError:
        return True
    is_socket, is_pipe = receiver == b"@", receiver == b"|"
    return is_socket or (is_pipe and resource.getrlimit(resource.RLIMIT_CORE)[0] != _NO_CORE_DUMP)
