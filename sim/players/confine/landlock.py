"""Landlock: which files a process may open. It also keeps the process out of others' `/proc` entries."""

import os
import struct
from collections.abc import Sequence

from sim.players.confine.libc import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = 1
_PATH_BENEATH = 1
_WRITE_FILE, _READ_FILE, _READ_FOLDER = 1 << 1, 1 << 2, 1 << 3
_FILE_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_FILE_RIGHTS = 16


def version() -> int:
    """The kernel's Landlock version, or 0 without it."""
    try:
        return syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(folders: Sequence[bytes], files: Sequence[bytes]) -> None:
    """Allow reading these, and writing the null device; deny every other file access."""
    handled = struct.pack("Q", (1 << _FILE_RIGHTS_BY_VERSION.get(version(), _FILE_RIGHTS)) - 1)
    ruleset = syscall(_CREATE_RULESET, handled, len(handled), 0)
    for folder in folders:
        _allow(ruleset, folder, _READ_FILE | _READ_FOLDER)
    for file in files:
        _allow(ruleset, file, _READ_FILE)
    _allow(ruleset, b"/dev/null", _READ_FILE | _WRITE_FILE)
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: bytes, rights: int) -> None:
    try:
        handle = os.open(path, os.O_PATH)
    except OSError:
        return  # it is gone, or not made yet
    syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, handle), 0)
    os.close(handle)
