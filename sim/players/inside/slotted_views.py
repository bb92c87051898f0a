"""Views in which some fields are slots: as quick to read as anything in Python, and still read-only."""

import ctypes
import functools
from typing import Any


def slot_of(field: str) -> str:
    """The name under which the field's slot can be written."""
    return f"_slot_{field}"


@functools.cache
def with_slots(view: Any, fields: tuple[str, ...]) -> Any:
    """A subclass in which each of these fields reads a slot. One class a slot, so that its place is known."""
    if not fields:
        return view
    base, field = with_slots(view, fields[:-1]), fields[-1]
    members = {"__slots__": (slot_of(field),), "__reduce__": _as_ordinary_view, "__module__": view.__module__}
    subclass: Any = type(view.__name__, (base,), members)
    subclass._fields = view._fields
    _members.append(_Member(field.encode(), _OBJECT, base.__basicsize__, _READ_ONLY, None))
    setattr(subclass, field, _new_member(subclass, _members[-1]))
    return subclass


def _as_ordinary_view(view: Any) -> tuple[Any, ...]:
    view._batch.keep()
    slots = {"_batch": view._batch, "_index": view._index, "_legal": view.legal}
    return view._batch.reader.view, (), (None, slots)


class _Member(ctypes.Structure):
    """`PyMemberDef`, of Python's stable binary interface. The language itself has no read-only slots."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("type", ctypes.c_int),
        ("offset", ctypes.c_ssize_t),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_OBJECT, _READ_ONLY = 16, 1
_members: list[_Member] = []  # Python keeps only their addresses
_new_member = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.POINTER(_Member))(
    ("PyDescr_NewMember", ctypes.pythonapi)
)
