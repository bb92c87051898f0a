"""Compiled code that takes a field's values apart, and appends each piece to a *tape* of 64-bit words.

A shape has one tape, and its parts have the following ones. The tape holds a number; or where a list's items
end; or whether an optional value is there; or a text's place among the distinct texts, which the next tape
lists. A struct's own tape stays empty.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from sim.engine.compilable import compilable
from sim.engine.game import Game
from sim.engine.jit import machine_code
from sim.engine.jit.intrinsics import Typed, record_reader, words_at
from sim.engine.jit.numba_internals import cgutils
from sim.engine.jit.views import ViewType, view_maker
from sim.learning.decisions.shapes import Shape, field_shapes, parts_of, plain

# `count` goes on past `room`, so the caller learns how much room to give when it tries again.
TAPE = np.dtype([(name, np.int64) for name in ("address", "room", "count", "items")])
_TAPE_SIZE, _tape_at = TAPE.itemsize, record_reader(TAPE)


def tapes_in(shape: Shape) -> int:
    return 1 + (shape.kind == "text") + sum(map(tapes_in, shape.parts.values()))


@compilable
def _append(at: int, word: int) -> None:
    tape = _tape_at(at)
    count = tape.count
    tape.count = count + 1
    if count < tape.room:
        words_at(tape.address)[count] = word


@compilable
def _append_list(at: int, length: int) -> None:
    tape = _tape_at(at)
    tape.items += length
    _append(at, tape.items)


@compilable
def _append_text(at: int, address: int, length: int, width: int) -> None:
    """A field cannot allocate, so each text is a constant, which its address identifies."""
    distinct, place = _tape_at(at + _TAPE_SIZE), 0
    listed = min(distinct.count, distinct.room)
    while place < listed and words_at(distinct.address)[place] != address:
        place += 3
    if place >= listed:
        for word in (address, length, width):
            _append(at + _TAPE_SIZE, word)
    _append(at, place // 3)


class _Emitter:
    """Writes the machine code for a value, by its numba type."""

    def __init__(self, context: Any, builder: Any, tapes: Any) -> None:
        self._context, self._builder, self._tapes = context, builder, tapes

    def put(self, shape: Shape, tape: int, given: Any, value: Any) -> None:
        kind = plain(given)
        if not isinstance(given, types.EnumMember):
            value = self._cast(value, given, kind)
        ways = {"struct": self._struct, "list": self._list, "optional": self._optional, "text": self._text}
        ways.get(shape.kind, self._number)(shape, tape, kind, value)

    def _number(self, shape: Shape, tape: int, kind: Any, value: Any) -> None:
        if shape.kind == "float":
            word = self._builder.bitcast(self._cast(value, kind, types.float64), self._tapes.type)
        else:
            word = self._word(0) if shape.kind == "none" else self._cast(value, kind, types.int64)
        self._write(_append, tape, word)

    def _text(self, shape: Shape, tape: int, kind: Any, value: Any) -> None:
        text = cgutils.create_struct_proxy(kind)(self._context, self._builder, value=value)
        address = self._builder.ptrtoint(text.data, self._tapes.type)
        self._write(_append_text, tape, address, text.length, self._cast(text.kind, types.int32, types.int64))

    def _struct(self, shape: Shape, tape: int, kind: Any, value: Any) -> None:
        tape += 1
        members = parts_of(kind)[1]
        for place, (name, part) in enumerate(shape.parts.items()):
            self.put(part, tape, members[name], self._builder.extract_value(value, place))
            tape += tapes_in(part)

    def _optional(self, shape: Shape, tape: int, kind: Any, value: Any) -> None:
        optional = self._context.make_helper(self._builder, kind, value=value)
        is_there = cgutils.as_bool_bit(self._builder, optional.valid)
        self._write(_append, tape, self._builder.zext(is_there, self._tapes.type))
        with self._builder.if_then(is_there):
            self.put(shape.parts["item"], tape + 1, kind.type, optional.data)

    def _list(self, shape: Shape, tape: int, kind: Any, value: Any) -> None:
        length, item_type = self._call(len, [kind], [value]), parts_of(kind)[1]["item"]
        self._write(_append_list, tape, length)
        if isinstance(kind, types.BaseTuple):
            for place, own in enumerate(kind.types):
                item = self._cast(self._builder.extract_value(value, place), own, item_type)
                self.put(shape.parts["item"], tape + 1, item_type, item)
            return
        with cgutils.for_range(self._builder, length) as loop:
            item = self._call(operator.getitem, [kind, types.int64], [value, loop.index])
            self.put(shape.parts["item"], tape + 1, item_type, item)

    def _write(self, append: Callable[..., None], tape: int, *words: Any) -> None:
        at = self._builder.add(self._tapes, self._word(tape * _TAPE_SIZE))
        self._call(append, [types.int64] * (1 + len(words)), [at, *words])

    def _call(self, function: Callable[..., Any], kinds: list[Any], values: list[Any]) -> Any:
        typing = self._context.typing_context
        typed = typing.resolve_value_type(function)
        signature = typing.resolve_function_type(typed, tuple(kinds), {})
        arguments = list(map(self._cast, values, kinds, signature.args))
        return self._context.get_function(typed, signature)(self._builder, arguments)

    def _cast(self, value: Any, given: Any, wanted: Any) -> Any:
        return self._context.cast(self._builder, value, given, wanted)

    def _word(self, number: int) -> Any:
        return self._context.get_constant(types.int64, number)


def _field_writer(game: Game) -> Callable[[Any, int, int], None]:
    """For compiled code: appends a view's field, given by its place, to the tapes at an address."""
    view = ViewType(game)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        own, field, tapes = args
        for place, (name, shape) in enumerate(field_shapes(game).items()):
            kind = view.reader(context.typing_context, name)[1].return_type
            with builder.if_then(builder.icmp_signed("==", field, field.type(place))):
                value = context.get_getattr(view, name)(context, builder, view, own, name)
                _Emitter(context, builder, tapes).put(shape, 0, kind, value)
        return context.get_dummy_value()

    @intrinsic
    def put_field(_: Any, own: Any, field: Any, tapes: Any) -> Typed:
        return types.none(view, types.int64, types.int64), emit

    return put_field


@functools.cache
def taping_kernel(game: Game) -> Callable[[int, np.ndarray, np.ndarray, np.ndarray], None]:
    """One kernel serves all fields, which compiles in half the time of one for each."""
    view_at, put_field, row_size = view_maker(game), _field_writer(game), game.row_dtype.itemsize

    def write_tapes(field: int, rows: np.ndarray, rules: np.ndarray, tapes: np.ndarray) -> None:
        for index in range(len(rows)):
            view = view_at(rows.ctypes.data + index * row_size, rules.ctypes.data)
            put_field(view, field, tapes.ctypes.data)

    arguments = map(machine_code.array, (game.row_dtype, game.rules_dtype, TAPE))
    return machine_code.kernel(write_tapes, types.int64, *arguments, tag=f"{game.stamp} {field_shapes(game)}")
