"""A host's limit on memory. The kernel counts only private memory, so a host gets no other kind."""

import errno
import mmap
import os
import weakref
from typing import Any, ClassVar, Self

# Libraries map far more than they use, so the address space is only a backstop to the data limit.
_ADDRESS_SPACE_FACTOR = 4
_NO_FILE = -1


class _PrivateMap(mmap.mmap):
    """Python's `mmap(-1, size)` asks for shared memory, which the system-call filter refuses.

    A host has no process to share with, so private memory does as well. Like a shared mapping, it counts
    at its full size for as long as it is open.
    """

    limit = 0
    _sizes: ClassVar["weakref.WeakKeyDictionary[mmap.mmap, int]"] = weakref.WeakKeyDictionary()

    def __new__(cls, fileno: int, length: int, *others: Any, **named: Any) -> Self:
        if fileno != _NO_FILE:
            return super().__new__(cls, fileno, length, *others, **named)
        if length + sum(size for other, size in cls._sizes.items() if not other.closed) > cls.limit:
            raise OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))
        named |= zip(("flags", "prot", "access", "offset"), others, strict=False)
        if named.pop("access", None) == mmap.ACCESS_READ:
            named["prot"] = mmap.PROT_READ
        named["flags"] = named.get("flags", 0) & ~mmap.MAP_SHARED | mmap.MAP_PRIVATE
        mapping = super().__new__(cls, fileno, length, **named)
        cls._sizes[mapping] = length
        return mapping


def limit_memory(allowed: int) -> None:
    """To `allowed` bytes more than this process has now."""
    import resource

    sizes = os.open("/proc/self/statm", os.O_RDONLY)
    pages = os.read(sizes, 256).split()
    os.close(sizes)
    mapped, data = int(pages[0]) * mmap.PAGESIZE, int(pages[5]) * mmap.PAGESIZE
    lower_limit(resource.RLIMIT_DATA, data + allowed)
    lower_limit(resource.RLIMIT_AS, mapped + _ADDRESS_SPACE_FACTOR * allowed)
    _PrivateMap.limit = allowed
    mmap.mmap = _PrivateMap  # type: ignore[misc]


def lower_limit(which: int, value: int) -> None:
    """Set one of the kernel's resource limits for good, or keep the user's own where that is lower."""
    import resource

    ceiling = resource.getrlimit(which)[1]
    allowed = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(which, (allowed, allowed))
