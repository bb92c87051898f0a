"""Takes from a process all that a bot does not need. docs/security.md says what that protects."""

import ctypes
import importlib
import os
import sys
from contextlib import suppress
from pathlib import Path

from sim.engine import jit_cache
from sim.players.confine import landlock, seccomp
from sim.players.confine.libc import prctl, syscall
from sim.players.confine.readable import bots_can_read, readable_paths

_PR_SET_PDEATHSIG = 1
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITY_VERSION = 0x20080522
_SIGKILL = 9
_OPEN_FILES = 64
# Libraries map far more than they use, so the address space is only a backstop to the data limit.
_ADDRESS_SPACE_FACTOR = 4


def confinement_gap() -> str | None:
    """One line on what this system lacks to confine bots, or None if it lacks nothing."""
    if sys.platform != "linux":
        cause = "this system is not Linux"
    elif not seccomp.is_available():
        cause = "Alea has no system-call filter for this kernel or processor"
    elif landlock.version() < 1:
        cause = "Landlock (Linux 5.13 or later) is missing or switched off"
    else:
        return None
    return f"Bots are not confined ({cause}): they can use your files and network, so run only trusted ones."


def prepare_to_confine() -> None:
    """Do once, in the process that forks hosts, the part of confining that is the same for all."""
    importlib.import_module("resource")
    seccomp.program()
    jit_cache.cache_folder()
    # Imports must not even look in a folder that will be closed, such as a checkout.
    sys.path[:] = [folder for folder in sys.path if bots_can_read(Path(folder))]


def confine(folder: Path, memory: int, parent: int) -> None:
    """Confine this process for good, with its bot's `folder`. It has one thread, and dies with `parent`."""
    with suppress(OSError):  # when the machine runs out of memory, a bot goes first
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    _set_resource_limits(memory)
    syscall(seccomp.number("capset"), (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION), (ctypes.c_uint32 * 6)())
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    landlock.restrict([*readable_paths(), str(jit_cache.cache_folder()), str(folder)])
    prctl(_PR_SET_PDEATHSIG, _SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
    seccomp.restrict()


def _set_resource_limits(memory: int) -> None:
    import resource

    pages = Path("/proc/self/statm").read_bytes().split()
    mapped, data = (int(pages[field]) * resource.getpagesize() for field in (0, 5))
    for which, value in (
        (resource.RLIMIT_DATA, data + memory),
        (resource.RLIMIT_AS, mapped + _ADDRESS_SPACE_FACTOR * memory),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_FSIZE, 0),
    ):
        ceiling = resource.getrlimit(which)[1]
        allowed = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(which, (allowed, allowed))
