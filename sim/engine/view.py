"""Views for plain bots. A game defines each field once, as a compilable function of a row's columns."""

import functools
import inspect
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compilable
from sim.engine.extras import named_values

if TYPE_CHECKING:
    from sim.engine.game import Game

Value = TypeVar("Value")
REMEMBERED = 1 << 15  # values kept for each field
_UNKNOWN: Any = object()
_JSON_SCALARS = frozenset((int, bool, float, str, type(None)))


class Field(Generic[Value]):
    """Declares a field of a view. Its function's parameters name columns of the row, or `rules`."""

    def __init__(self, read: Callable[..., Value], _parameters: tuple[str, ...] = ()) -> None:
        self.read = compilable(read)
        self.parameters = _parameters or tuple(inspect.signature(read).parameters)
        self.columns = [name for name in self.parameters if name != "rules"]

    if TYPE_CHECKING:  # `View` puts a property in the field's place

        def __get__(self, view: object, owner: type) -> Value: ...


class View:
    """What one seat may know at one decision. Read-only."""

    __slots__ = ("_batch", "_index", "_legal")
    _fields: ClassVar[dict[str, Field[Any]]]
    _batch: "Batch | _Single"
    _index: int
    _legal: tuple[int, ...]

    def __init_subclass__(cls) -> None:
        cls._fields = {name: field for name, field in vars(cls).items() if isinstance(field, Field)}
        for name, field in cls._fields.items():
            # Every bot reads `legal`, so it is filled in at once and read without a Python call.
            get = attrgetter("_legal") if name == "legal" else _getter(name)
            setattr(cls, name, property(get, doc=field.read.__doc__))

    def __repr__(self) -> str:
        return "View(\n" + "".join(f"    {name}={getattr(self, name)!r},\n" for name in self._fields) + ")"

    def as_dict(self) -> dict[str, Any]:
        """Every field as plain JSON values: named tuples become dicts, and other tuples lists."""
        return {name: _as_json(getattr(self, name)) for name in self._fields}

    @property
    def _row(self) -> np.ndarray:
        return self._batch.rows[self._index - self._batch.start :][:1]

    @property
    def _rules(self) -> np.ndarray:
        return self._batch.reader.rules


def _as_json(value: Any) -> Any:
    if type(value) in _JSON_SCALARS:
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {name: _as_json(each) for name, each in named_values(value).items()}
    if isinstance(value, tuple | list | range):
        return list(map(_as_json, value))
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return value.value if isinstance(value, Enum) else value


def _getter(name: str) -> Callable[[View], Any]:
    def get(view: View) -> Any:
        batch = view._batch
        value = batch[name][view._index - batch.start]
        return batch.compute(name, view._index - batch.start) if value is _UNKNOWN else value

    return get


class Batch(dict[str, list[Any]]):
    """Each field's values for some rows, looked up together when a bot first reads that field.

    A view's `_index` is its place among all of `source`.
    """

    __slots__ = ("_keys_of", "_part", "_rows", "_source", "reader", "start")

    def __init__(self, reader: "ViewReader", source: np.ndarray, part: slice) -> None:
        self.reader, self._source, self._part, self.start = reader, source, part, part.start
        self._rows: np.ndarray | None = None
        self._keys_of: dict[str, list[Any]] = {}

    def keep(self) -> np.ndarray:
        """Copy the rows, so that the batch outlasts the next use of its source."""
        if self._rows is None:
            # Copied as bytes: numpy copies records field by field, ten times slower.
            rows = np.ascontiguousarray(self._source[self._part])
            self._rows = self._source = rows.view(np.uint8).copy().view(rows.dtype)
        return self._rows

    rows = property(keep)

    def __missing__(self, name: str) -> list[Any]:
        keys = self._keys_of[name] = self._keys(self.reader.view._fields[name].columns)
        values = self[name] = list(map(self.reader.known[name].get, keys, repeat(_UNKNOWN)))
        return values

    def _keys(self, columns: list[str]) -> list[Any]:
        """For each row, something hashable that stands for its entries in `columns`."""
        rows = self.rows
        if not columns:
            return [None] * len(rows)
        if len(columns) == 1 and rows[columns[0]].ndim == 1:
            return rows[columns[0]].tolist()
        parts = [np.ascontiguousarray(rows[name]).reshape(len(rows), -1).view(np.uint8) for name in columns]
        joined = np.concatenate(parts, axis=1)
        return joined.view(f"V{joined.shape[1]}").ravel().tolist()

    def compute(self, name: str, place: int) -> Any:
        known, key = self.reader.known[name], self._keys_of[name][place]
        value = known.get(key, _UNKNOWN)
        if value is _UNKNOWN:
            if len(known) >= REMEMBERED:
                known.clear()
            field, rules, rows = self.reader.view._fields[name], self.reader.plain_rules, self.rows
            value = known[key] = field.read(
                *[rules if column == "rules" else rows[column][place].tolist() for column in field.parameters]
            )
        self[name][place] = value
        return value

    def columns(self, index: int) -> dict[str, Any]:
        return _plain_columns(self.rows[index - self.start])


class _Single(dict[str, list[Any]]):
    """A batch of one row that is held as Python numbers and lists."""

    start = 0

    def __init__(self, reader: "ViewReader", columns: dict[str, Any]) -> None:
        self.reader, self._columns = reader, columns

    def __missing__(self, name: str) -> list[Any]:
        values = self[name] = [self.compute(name, 0)]
        return values

    def compute(self, name: str, index: int) -> Any:
        field, rules = self.reader.view._fields[name], self.reader.plain_rules
        return field.read(*[rules if name == "rules" else self._columns[name] for name in field.parameters])

    def columns(self, index: int) -> dict[str, Any]:
        return self._columns

    @property
    def rows(self) -> np.ndarray:
        return np.array([tuple(self._columns.values())], self.reader.game.row_dtype)


def _plain_columns(record: np.void) -> dict[str, Any]:
    """Numbers and lists, which the rules can change. A table stays an array, for its pairs of indices."""
    return {
        name: value if isinstance(value, int) else value.tolist() if value.ndim == 1 else value.astype(object)
        for name, value in zip(record.dtype.names or (), record.item(), strict=True)
    }


class PlainRecord:
    """A record's fields as Python numbers and tuples, for compilable functions that run uncompiled."""

    def __init__(self, record: np.ndarray) -> None:
        for name in record.dtype.names or ():
            value = record[name][0].tolist()
            setattr(self, name, tuple(value) if isinstance(value, list) else value)


class ViewReader:
    """Makes views under one set of rules, and remembers the values that it has built."""

    def __init__(self, game: "Game", rules: np.ndarray) -> None:
        self.game, self.view, self.rules, self.plain_rules = game, game.view, rules.copy(), PlainRecord(rules)
        self.known: dict[str, dict[Any, Any]] = {name: {} for name in game.view._fields}

    @functools.cached_property
    def blank_state(self) -> dict[str, Any]:
        return _plain_columns(np.zeros(1, self.game.state_dtype)[0])

    def single_view(self, columns: dict[str, Any]) -> Any:
        """Of a row's columns, in their order. They must not change afterwards."""
        view = self.view()
        view._batch, view._index, view._legal = _Single(self, columns), 0, bits.members(columns["legal"])
        return view

    def views(self, rows: np.ndarray) -> Iterator[Any]:
        batch = Batch(self, rows, slice(0, len(rows)))
        batch.keep()
        for index, legal in enumerate(rows["legal"].tolist()):
            view = self.view()
            view._batch, view._index, view._legal = batch, index, bits.members(legal)
            yield view
