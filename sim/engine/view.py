"""Views for plain bots. A game defines each field once, as a compilable function of a row's columns."""

import functools
import inspect
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compilable

if TYPE_CHECKING:
    from sim.engine.game import Game

Value = TypeVar("Value")
_REMEMBERED = 1 << 15  # values kept for each field
_UNKNOWN: Any = object()


class Field(Generic[Value]):
    """Declares a field of a view. Its function's parameters name columns of the row, or `rules`."""

    def __init__(self, read: Callable[..., Value]) -> None:
        self.read = compilable(read)
        self.parameters = tuple(inspect.signature(read).parameters)
        self.columns = [name for name in self.parameters if name != "rules"]

    if TYPE_CHECKING:  # `View` puts a property in the field's place

        def __get__(self, view: object, owner: type) -> Value: ...


class View:
    """What one seat may know at one decision. Read-only."""

    __slots__ = ("_batch", "_index", "_legal")
    _fields: ClassVar[dict[str, Field[Any]]]
    _batch: "_Batch | _Single"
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

    @property
    def _row(self) -> np.ndarray:
        return self._batch.rows[self._index : self._index + 1]

    @property
    def _rules(self) -> np.ndarray:
        return self._batch.reader.rules


def _getter(name: str) -> Callable[[View], Any]:
    def get(view: View) -> Any:
        value = view._batch[name][view._index]
        return view._batch.compute(name, view._index) if value is _UNKNOWN else value

    return get


class _Batch(dict[str, list[Any]]):
    """Each field's values for all rows, looked up together when a bot first reads that field."""

    def __init__(self, reader: "ViewReader", rows: np.ndarray) -> None:
        self.reader, self.rows = reader, rows
        self.keys_of: dict[str, list[Any]] = {}

    def __missing__(self, name: str) -> list[Any]:
        keys = self.keys_of[name] = self._keys(self.reader.view._fields[name].columns)
        known = self.reader.known[name].get
        values = self[name] = [known(key, _UNKNOWN) for key in keys]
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

    def compute(self, name: str, index: int) -> Any:
        known, key = self.reader.known[name], self.keys_of[name][index]
        value = known.get(key, _UNKNOWN)
        if value is _UNKNOWN:
            if len(known) >= _REMEMBERED:
                known.clear()
            field, rules = self.reader.view._fields[name], self.reader.plain_rules
            value = known[key] = field.read(
                *[
                    rules if column == "rules" else self.rows[column][index].tolist()
                    for column in field.parameters
                ]
            )
        self[name][index] = value
        return value

    def columns(self, index: int) -> dict[str, Any]:
        return _plain_columns(self.rows[index])


class _Single(dict[str, list[Any]]):
    """A batch of one row that is held as Python numbers and lists."""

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


class _LegalMoves(dict[int, tuple[int, ...]]):
    """`bits.members`, at a third of the cost of its own cache."""

    def __missing__(self, legal: int) -> tuple[int, ...]:
        if len(self) >= _REMEMBERED:
            self.clear()
        moves = self[legal] = bits.members(legal)
        return moves


class ViewReader:
    """Makes views under one set of rules, and remembers the values that it has built."""

    def __init__(self, game: "Game", rules: np.ndarray) -> None:
        self.game, self.view, self.rules, self.plain_rules = game, game.view, rules.copy(), PlainRecord(rules)
        self.known: dict[str, dict[Any, Any]] = {name: {} for name in game.view._fields}
        self._legal_moves = _LegalMoves()

    @functools.cached_property
    def blank_state(self) -> dict[str, Any]:
        return _plain_columns(np.zeros(1, self.game.state_dtype)[0])

    def single_view(self, columns: dict[str, Any]) -> Any:
        """Of a row's columns, in their order. They must not change afterwards."""
        view = self.view()
        view._batch, view._index, view._legal = _Single(self, columns), 0, bits.members(columns["legal"])
        return view

    def views(self, rows: np.ndarray) -> Iterator[Any]:
        # Copied as bytes: numpy copies records field by field, ten times slower.
        batch = _Batch(self, np.ascontiguousarray(rows).view(np.uint8).copy().view(rows.dtype))
        make = self.view
        for index, legal in enumerate(map(self._legal_moves.__getitem__, rows["legal"].tolist())):
            view = make()
            view._batch = batch
            view._index = index
            view._legal = legal
            yield view
