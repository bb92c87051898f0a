"""Views in which some fields are slots: as quick to read as anything in Python, and still read-only."""

import functools
from typing import Any

from sim.players.inside.cpython_internals import add_read_only_name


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
    add_read_only_name(subclass, field)
    return subclass


def _as_ordinary_view(view: Any) -> tuple[Any, ...]:
    view._batch.keep()
    slots = {"_batch": view._batch, "_index": view._index, "_legal": view.legal}
    return view._batch.reader.view, (), (None, slots)
