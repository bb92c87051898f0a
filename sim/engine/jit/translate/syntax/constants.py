"""Turns the value of a global into code that builds it. Compiled code cannot point at Python's objects."""

import collections
import dataclasses
import enum
import functools
import itertools
from types import MappingProxyType, SimpleNamespace
from typing import Any

import numpy as np
from numba import types

from sim.engine.jit.translate.typed import kinds
from sim.engine.jit.translate.typed.conversions import empty
from sim.engine.jit.translate.typed.kinds import NOTHING, TableType

LONGEST_FIXED_TUPLE = 16  # numba's time grows quickly with the length
_DICTS = (dict, MappingProxyType)
_SETS = (set, frozenset)
_NUMBERS = (int, float, np.number, np.bool_)


class NotConstantError(Exception):
    """The message says what the value is."""


def is_container(value: object) -> bool:
    is_long = type(value) is tuple and len(value) > LONGEST_FIXED_TUPLE
    return is_long or isinstance(value, (list, range, *_DICTS, *_SETS))


@functools.cache
def _named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    return collections.namedtuple(name, fields, rename=True)


@functools.cache
def _keyed_tuple(keys: tuple[str, ...]) -> Any:
    kind = _named_tuple("dict", keys)
    kind.names = keys
    return kind


def _is_record(value: Any) -> bool:
    """A dict such as `{"top": 9, "lows": [1, 2]}`, which can be used only with keys that are written out."""
    if not isinstance(value, _DICTS) or not all(isinstance(key, str) for key in value):
        return False
    kinds_held = {_family(each) for each in value.values() if each is not None}
    inner_keys = {tuple(each) if _is_record(each) else None for each in value.values() if each is not None}
    return len(kinds_held) > 1 or len(inner_keys) > 1


def record_class(kind: type) -> Any:
    """The named tuple that stands for a dataclass."""
    return _named_tuple(kind.__name__, tuple(field.name for field in dataclasses.fields(kind)))


def as_tuple(value: Any) -> Any:
    """A named tuple in place of an object that only holds values. Anything else is unchanged."""
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return record_class(type(value))(*(getattr(value, field.name) for field in dataclasses.fields(value)))
    if isinstance(value, SimpleNamespace):
        return _named_tuple("namespace", tuple(vars(value)))(*vars(value).values())
    if _is_record(value):
        return _keyed_tuple(tuple(value))(*value.values())
    if isinstance(value, enum.EnumType):
        return tuple(value)
    return value.value if isinstance(value, enum.Enum) and isinstance(value, int | float | str) else value


class Builder:
    """The source of a function that makes a list, dict, set or long tuple, and the globals that it needs.

    Its items are read from arrays, one for each place in them, so the code is short however many they are.
    """

    def __init__(self, container: Any) -> None:
        self.globals: dict[str, Any] = {}
        self._indices = (f"index{number}" for number in itertools.count())
        if not len(container):
            raise NotConstantError(f"an empty {type(container).__name__}")
        if isinstance(container, collections.defaultdict | collections.Counter | set | frozenset):
            body = self._filled_table(container)
        else:
            body = f"return {self._containers([container], '0')}"
        self.source = f"def constant():\n {body}"

    def _name(self, value: Any) -> str:
        self.globals[name := f"PART{len(self.globals)}"] = value
        return name

    def _filled_table(self, table: Any) -> str:
        pairs: dict[Any, Any]
        if isinstance(table, _SETS):
            kind, pairs = TableType(kinds.CONSTANT_SET, NOTHING), dict.fromkeys(table, True)
        elif isinstance(table, collections.Counter):
            kind, pairs = TableType(kinds.COUNTER, NOTHING, types.int64), table
        elif table.default_factory in (int, float):
            kind, pairs = TableType(kinds.DEFAULT_DICT, NOTHING, types.int64), table
        else:
            raise NotConstantError("a defaultdict of something other than int or float")
        key, value = self._column(list(pairs), "index"), self._column(list(pairs.values()), "index")
        new = f"{self._name(empty)}({self._name(kind)})"
        return f"table = {new}\n for index in range({len(pairs)}):\n  table[{key}] = {value}\n return table"

    def _column(self, values: list[Any], index: str) -> str:
        """An expression for `values[index]`."""
        values = list(map(as_tuple, values))
        present = [value for value in values if value is not None]
        if not present:
            return "None"
        first = present[0]
        if len(present) < len(values):
            is_none = self._column([value is None for value in values], index)
            rest = self._column([first if value is None else value for value in values], index)
            return f"(None if {is_none} else {rest})"
        if all(isinstance(value, _NUMBERS) for value in values):
            if (column := np.array(values)).dtype.kind not in "bif":
                raise NotConstantError("a collection with a number that needs more than 64 bits")
            return f"{self._name(column)}[{index}]"
        if all(type(value) is type(first) for value in values):
            is_short_tuple = isinstance(first, tuple) and not is_container(first)
            if is_short_tuple and all(len(value) == len(first) for value in values):
                parts = "".join(f"{self._column(list(part), index)}, " for part in zip(*values, strict=True))
                return f"{self._name(type(first)) if hasattr(first, '_fields') else ''}({parts})"
            if type(first) in (tuple, list, range, *_DICTS) and any(map(len, values)):
                return self._containers(values, index)
        return self._one_of(values, index)

    def _containers(self, values: list[Any], index: str) -> str:
        starts = self._name(np.cumsum([0, *map(len, values)]))
        inner = next(self._indices)
        clause = f"for {inner} in range({starts}[{index}], {starts}[{index} + 1])"
        items = self._column([item for value in values for item in value], inner)
        if isinstance(values[0], _DICTS):
            held = self._column([item for value in values for item in value.values()], inner)
            return f"{{{items}: {held} {clause}}}"
        return f"[{items} {clause}]" if isinstance(values[0], list) else f"tuple({items} {clause})"

    def _one_of(self, values: list[Any], index: str) -> str:
        if len({_family(value) for value in values}) > 1:
            kinds_held = " and ".join(sorted({type(value).__name__ for value in values}))
            raise NotConstantError(f"a collection that mixes {kinds_held}")
        keys = [value if isinstance(value, str) else id(value) for value in values]
        distinct = dict(zip(keys, values, strict=True))
        places = {key: place for place, key in enumerate(distinct)}
        chosen = self._column([places[key] for key in keys], index)
        return f"({''.join(f'{self._name(value)}, ' for value in distinct.values())})[{chosen}]"


def _family(value: Any) -> Any:
    families = _SETS, (tuple, list), _NUMBERS
    return next((family for family in families if isinstance(value, family)), type(value))
