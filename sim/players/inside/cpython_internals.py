"""All that Alea takes from the memory of CPython and NumPy. Each use is far faster than the public way."""

import ctypes
import random
from typing import Any

import numpy as np

_POSITION_AND_FIRST_WORDS = 16  # bytes; one of them changes with every draw
_TWISTER_BYTES = 4 * 624  # NumPy keeps the position after the words, and the others before them
_OBJECT, _READ_ONLY = 16, 1


def generator_state_at(address: int, size: int = _POSITION_AND_FIRST_WORDS) -> memoryview:
    """States are read as bytes in place: `getstate` and `get_state` cost as much as 100 decisions."""
    return memoryview((ctypes.c_char * size).from_address(address))


def python_generator_state() -> list[memoryview]:
    return [generator_state_at(id(vars(random)["_inst"]) + object.__basicsize__)]


def numpy_generator_state() -> list[memoryview]:
    start = np.random.mtrand.get_bit_generator().ctypes.state_address
    return [generator_state_at(start), generator_state_at(start + _TWISTER_BYTES, 4)]


class _Member(ctypes.Structure):
    """`PyMemberDef`, of Python's stable binary interface."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("type", ctypes.c_int),
        ("offset", ctypes.c_ssize_t),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_members: list[_Member] = []  # Python keeps only their addresses
_new_member = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.POINTER(_Member))(
    ("PyDescr_NewMember", ctypes.pythonapi)
)


def add_read_only_name(kind: Any, name: str) -> None:
    """For the one slot that the class adds to its base. The language itself has no read-only slots."""
    _members.append(_Member(name.encode(), _OBJECT, kind.__base__.__basicsize__, _READ_ONLY, None))
    setattr(kind, name, _new_member(kind, _members[-1]))
