"""Memory to share with a confined host, which the host cannot resize under the engine.

Some builds of Python, such as conda-forge's, lack the names for this, so the kernel is asked by number.
"""

import mmap
import os

from sim.players.confine import seccomp
from sim.players.confine.libc import syscall

_CLOSE_ON_EXEC, _ALLOW_SEALING = 1, 2
_ADD_SEALS = 1033
_NO_MORE_SEALS, _NO_SHRINKING, _NO_GROWING, _NO_NEW_WRITERS = 1, 2, 4, 16


def sealed_memory(size: int, read_only: bool) -> tuple[int, mmap.mmap]:
    """A handle for the host, and the engine's own mapping, which stays writable even if `read_only`."""
    handle = syscall(seccomp.number("memfd_create"), b"alea", _CLOSE_ON_EXEC | _ALLOW_SEALING)
    try:
        os.ftruncate(handle, size)
        memory = mmap.mmap(handle, size)
        seals = _NO_SHRINKING | _NO_GROWING | _NO_MORE_SEALS | (_NO_NEW_WRITERS if read_only else 0)
        syscall(seccomp.number("fcntl"), handle, _ADD_SEALS, seals)
    except BaseException:
        os.close(handle)
        raise
    return handle, memory
