"""The two raw kernel calls that confinement needs."""

import ctypes
import functools
import os


def syscall(number: int, *arguments: object) -> int:
    return _call("syscall", number, *arguments)


def prctl(option: int, first: object = 0, second: object = 0) -> int:
    return _call("prctl", option, first, second, 0, 0)


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: object) -> int:
    words = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]
    result: int = getattr(_libc(), function)(*words)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{function} {arguments[0]}: {os.strerror(code)}")
    return result
