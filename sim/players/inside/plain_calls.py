"""Calls a plain bot on many rows, with as little Python for each as there can be.

Making a view costs more than a simple decision, so one view moves from row to row, and is replaced only
when the bot has kept it. Each small field that the bot has been seen to read becomes a slot of that view,
which the loop fills. The loop is generated, since its `for` names those slots.

In a large field a process wakes with cold caches, and then each library that it touches costs more than a
hundred decisions. So nothing here calls NumPy, unless the bot reads a large field.
"""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable
from itertools import combinations, repeat
from operator import itemgetter
from typing import Any

from sim.engine import bits
from sim.engine.view import REMEMBERED, Batch, Field, ViewReader
from sim.players.hosts.exchange import Arrays
from sim.players.inside.row_rng import rng_reading
from sim.players.inside.slotted_views import slot_of, with_slots

_ROWS_AT_ONCE = 1024  # they and their columns then stay in the processor's cache
_SMALL_MOVES = 13
Column = Callable[[slice], Iterable[Any]]  # a field's value in each of those rows

_LOOP = """
def loop(function, rng, batch, rows, moves, on_answer):
    view = View()
    view._batch = batch
    alone = references(view)
    for row, {slots} in rows:
        view._index = rng._row = row
        rng._drawn = 0
        move = function(view, rng)
        if type(move) is int:
            try:
                moves[row] = move
            except ValueError:
                on_answer(row, move)
        else:
            on_answer(row, move)
        if references(view) > alone:
            batch.keep()
            view = View()
            view._batch = batch
"""


class PlainCalls:
    """Writes each answer to the moves as it is given, or hands it to `on_answer` if it is no plain int."""

    def __init__(
        self,
        reader: ViewReader,
        arrays: Arrays,
        on_answer: Callable[[int, Any], None],
        on_error: Callable[[int, BaseException], None],
    ) -> None:
        self._reader, self._rows, self._moves = reader, arrays.rows, arrays.moves.data
        self._rng = rng_reading(arrays.words, arrays.floats)
        self._view: Any = reader.view
        self._on_answer, self._on_error = on_answer, on_error
        self._columns: dict[str, Column] = {}
        self._large = _large_fields(reader)
        self._add_slots({"legal"})

    def call(self, function: Callable[..., Any], rows: range) -> None:
        for start in range(rows.start, rows.stop, _ROWS_AT_ONCE):
            part = slice(start, min(start + _ROWS_AT_ONCE, rows.stop))
            batch, values = Batch(self._reader, self._rows, part), []
            try:
                for column in self._columns.values():
                    values.append(column(part))
            except Exception:  # a game's field may raise in positions where no bot would read it
                self._columns, self._large = {}, frozenset(self._reader.view._fields)
                self._add_slots({"legal"})
                values = [self._columns["legal"](part)]
            left = zip(range(start, part.stop), *values, strict=False)
            while True:
                try:
                    self._loop(function, self._rng, batch, left, self._moves, self._on_answer)
                    break
                except BaseException as error:
                    batch.keep()
                    self._on_error(self._rng._row, error)
            if batch and (small := batch.keys() - self._large):
                self._add_slots(small)

    def _add_slots(self, fields: set[str]) -> None:
        self._columns |= {name: self._column(name) for name in sorted(fields)}
        self._loop = _loop_for(self._view, tuple(self._columns))

    def _column(self, name: str) -> Column:
        if name == "legal":
            return _LegalMoves(self._rows["legal"].data).column
        field = self._reader.view._fields[name]
        sources = [self._rows[column].data for column in field.columns]
        if len(field.parameters) == len(sources) == 1 and _code_of(field.read) == _code_of(lambda it: it):
            return lambda part: sources[0][part].tolist()
        look_up = _Remembered(functools.partial(_value_of, field, self._reader.plain_rules)).__getitem__
        if not sources:
            return lambda part: repeat(look_up(()))
        if len(sources) == 1:
            return lambda part: list(map(look_up, sources[0][part].tolist()))
        return lambda part: list(map(look_up, zip(*[each[part].tolist() for each in sources], strict=True)))


class _Remembered(dict[Any, Any]):
    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        if len(self) >= REMEMBERED:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class _LegalMoves:
    def __init__(self, masks: memoryview) -> None:
        self._masks = masks
        self._table: Any = _small_sets()

    def column(self, part: slice) -> Iterable[tuple[int, ...]]:
        try:
            # The 0 makes it a tuple even for one row.
            return itemgetter(*self._masks[part].tolist(), 0)(self._table)
        except IndexError:  # this game has higher moves
            self._table = _Remembered(bits.members)
            return self.column(part)


@functools.cache
def _small_sets() -> list[tuple[int, ...]]:
    """By their bits. A list is far quicker than a dict, in which such numbers collide."""
    sets: list[tuple[int, ...]] = [()] * (1 << _SMALL_MOVES)
    for count in range(1, _SMALL_MOVES + 1):  # by size, so that the usual ones lie together in memory
        powers = combinations([1 << move for move in range(_SMALL_MOVES)], count)
        for mask, moves in zip(map(sum, powers), combinations(range(_SMALL_MOVES), count), strict=True):
            sets[mask] = moves
    return sets


def _value_of(field: Field[Any], rules: object, key: Any) -> Any:
    """`key` is the entry of the field's one column, or a tuple of its columns' entries."""
    entries = iter(key if isinstance(key, tuple) else (key,))
    return field.read(*[rules if name == "rules" else next(entries) for name in field.parameters])


def _large_fields(reader: ViewReader) -> frozenset[str]:
    """Those that read an array. They have too many values to build them before they are read."""
    row = reader.game.row_dtype
    return frozenset(
        name for name, field in reader.view._fields.items() if any(row[each].shape for each in field.columns)
    )


def _code_of(function: Callable[..., Any]) -> bytes:
    return inspect.unwrap(function).__code__.co_code


@functools.cache
def _loop_for(view: Any, fields: tuple[str, ...]) -> Callable[..., None]:
    scope: dict[str, Any] = {"View": with_slots(view, fields), "references": sys.getrefcount}
    slots = ", ".join(f"view.{slot_of(name)}" for name in fields)
    exec(compile(_LOOP.format(slots=slots), "<alea>", "exec"), scope)
    return scope["loop"]
