"""A seccomp filter that lets through only the system calls it lists. The rest fail with "not permitted"."""

import ctypes
import errno
import functools
import os
import struct
import sys

from sim.players.confine.libc import prctl
from sim.players.confine.syscalls import HARMLESS, OTHERS

_AUDIT_ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}  # in the order of the tables' columns
_PR_GET_SECCOMP, _PR_SET_SECCOMP, _FILTER_MODE = 21, 22, 2
_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _FAIL_WITH, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_ALL_BITS = 0xFFFFFFFF
_OWN_PID = 0x7EADBEEF  # stands for the pid, which is not known until after the fork

_CLONE_THREAD, _CLONE_NAMESPACES = 0x10000, 0x7E020000
_READ_ONLY, _WRITE_ONLY, _READ_WRITE, _ACCESS_MODE, _TRUNCATE = 0, 1, 2, 3, 0o1000
_FUTEX_PRIVATE, _FUTEX_COMMAND, _FUTEX_WAITS = 0x80, 0x7F, (0, 9)
_FCNTL_DUPLICATE_AND_FLAGS = (0, 1, 2, 3, 4, 1030)
_IOCTL_TERMINAL_QUERIES_AND_FLAGS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
_PRCTL_THREAD_NAME = (15, 16)
_MAP_SHARED, _MAP_ANONYMOUS, _MAP_GROWS_DOWN = 0x1, 0x20, 0x100
_MAP_KIND = _MAP_SHARED | _MAP_ANONYMOUS | _MAP_GROWS_DOWN
# A negative clock number holds a pid, above three bits for the kind. Pid 0 is the caller.
_CLOCK_NEGATIVE, _CLOCK_OF_THREAD, _CLOCK_OF_PID_0 = 0x80000000, 0x4, 0xFFFFFFF8


def is_available() -> bool:
    if os.uname().machine not in _AUDIT_ARCHITECTURES or sys.maxsize < 2**32:
        return False
    try:
        prctl(_PR_GET_SECCOMP)
    except OSError:
        return False
    return True


def is_in_force() -> bool:
    """Whether this process is under the filter, which refuses even the question."""
    try:
        prctl(_PR_GET_SECCOMP)
    except OSError as error:
        return error.errno == errno.EPERM
    return False


@functools.cache
def number(name: str) -> int:
    """The number of a system call here, or -1 where this processor has no such call."""
    found = (HARMLESS.get(name) or OTHERS[name])[list(_AUDIT_ARCHITECTURES).index(os.uname().machine)]
    return -1 if found is None else found


def restrict() -> None:
    code = program().replace(struct.pack("I", _OWN_PID), struct.pack("I", os.getpid()))
    address = ctypes.c_void_p.from_buffer(ctypes.c_char_p(code)).value
    prctl(_PR_SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(code) // 8, address))


@functools.cache
def program() -> bytes:
    verdicts = dict.fromkeys(HARMLESS, _op(_RETURN, _ALLOW)) | _verdicts_by_argument()
    code = _op(_LOAD, _ARCHITECTURE_AT)
    code += _op(_JUMP_IF_EQUAL, _AUDIT_ARCHITECTURES[os.uname().machine], skip_if_true=1)
    by_number = {number(name): verdict for name, verdict in verdicts.items()}
    spans: list[tuple[int, bytes]] = []  # each run of numbers with one verdict; the last has no end
    for call in range(max(by_number) + 2):
        verdict = by_number.get(call, _fail())
        if not spans or verdict != spans[-1][1]:
            spans.append((call, verdict))
    return code + _op(_RETURN, _KILL) + _op(_LOAD, _NUMBER_AT) + _search(spans)


def _search(spans: list[tuple[int, bytes]]) -> bytes:
    """A binary search. The kernel tries a new filter on every call's number, so a list is slow to install."""
    if len(spans) == 1:
        return spans[0][1]
    middle = len(spans) // 2
    lower, upper = _search(spans[:middle]), _search(spans[middle:])
    return _op(_JUMP_IF_AT_LEAST, spans[middle][0], skip_if_true=len(lower) // 8) + lower + upper


def _verdicts_by_argument() -> dict[str, bytes]:
    def opening(flags: int) -> bytes:
        # Landlock judges reads and writes, but its first versions overlook a truncating read.
        reading = _allow_if(flags, _READ_ONLY, mask=_ACCESS_MODE | _TRUNCATE)
        return reading + _allow_if(flags, _WRITE_ONLY, _READ_WRITE, mask=_ACCESS_MODE) + _fail()

    new_limit_at = _ARGUMENTS_AT + 8 * 2
    own_clock = (
        _allow_if(0, 0, mask=_CLOCK_NEGATIVE)
        + _allow_if(0, _CLOCK_OF_THREAD, mask=_CLOCK_OF_THREAD)  # the kernel keeps these to one process
        + _allow_if(0, _CLOCK_OF_PID_0, mask=_CLOCK_OF_PID_0)
        + _fail()
    )
    return {
        **dict.fromkeys(("clock_gettime", "clock_getres", "clock_nanosleep"), own_clock),
        # Shared memory and stacks do not count towards the kernel's limit. A file may be shared.
        "mmap": _allow_if(3, 0, _MAP_SHARED, _MAP_ANONYMOUS, mask=_MAP_KIND) + _fail(errno.ENOMEM),
        "open": opening(1),
        "openat": opening(2),
        "clone": _allow_if(0, _CLONE_THREAD, mask=_CLONE_THREAD | _CLONE_NAMESPACES) + _fail(),
        "clone3": _fail(errno.ENOSYS),  # a filter cannot see its flags; libc then falls back on clone
        "kill": _allow_if(0, _OWN_PID) + _fail(),
        "tgkill": _allow_if(0, _OWN_PID) + _fail(),
        "fcntl": _allow_if(1, *_FCNTL_DUPLICATE_AND_FLAGS) + _fail(),
        "ioctl": _allow_if(1, *_IOCTL_TERMINAL_QUERIES_AND_FLAGS) + _fail(),
        "prctl": _allow_if(0, *_PRCTL_THREAD_NAME) + _fail(),
        # Its own limits may be read, not set: both halves of the pointer to the new one must be 0.
        "prlimit64": _fail_unless_zero(new_limit_at)
        + _fail_unless_zero(new_limit_at + 4)
        + _allow_if(0, 0, _OWN_PID)
        + _fail(),
        # Waking a futex in a mapped library would signal to another host. Joining a thread only waits.
        "futex": _allow_if(1, _FUTEX_PRIVATE, mask=_FUTEX_PRIVATE)
        + _allow_if(1, *_FUTEX_WAITS, mask=_FUTEX_COMMAND)
        + _fail(errno.EINVAL),
    }


def _allow_if(argument: int, *values: int, mask: int = _ALL_BITS) -> bytes:
    """Allow the call if the masked low half of the argument is among `values`; else go on."""
    code = _op(_LOAD, _ARGUMENTS_AT + 8 * argument) + _op(_AND, mask)
    for value in values:
        code += _op(_JUMP_IF_EQUAL, value, skip_if_false=1) + _op(_RETURN, _ALLOW)
    return code


def _fail_unless_zero(word_at: int) -> bytes:
    return _op(_LOAD, word_at) + _op(_JUMP_IF_EQUAL, 0, skip_if_true=1) + _fail()


def _fail(code: int = errno.EPERM) -> bytes:
    return _op(_RETURN, _FAIL_WITH | code)


def _op(operation: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, operand)
