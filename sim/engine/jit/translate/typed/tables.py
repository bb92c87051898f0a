"""Dicts in translated code, and what sets share with them."""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic, lower_builtin, overload, overload_method

from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.translate.typed import hashing
from sim.engine.jit.translate.typed.conversions import converted, emit_over_list, empty, needs_copy
from sim.engine.jit.translate.typed.kinds import (
    COUNTER,
    DEFAULT_DICT,
    EMPTY_LIST,
    INLINED,
    NOTHING,
    SET,
    TableType,
    are_like_containers,
    by_type,
    common_type,
    is_dict,
    is_set,
    through,
)
from sim.engine.jit.translate.typed.raw_lists import item_at, span_of
from sim.engine.jit.translate.typed.set_order import in_python_order
from sim.engine.jit.translate.typed.tuples import uniform


def operation(function: Any) -> Callable[[Any], Any]:
    return overload(function, jit_options=INLINED, strict=False)


def method(choose: Any) -> Any:
    return overload_method(TableType, choose.__name__.strip("_"), jit_options=INLINED, strict=False)(choose)


def _part(name: str) -> Any:
    @intrinsic
    def part_of(_: Any, table: Any) -> Typed:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            entries = context.make_helper(builder, table, args[0]).entries
            return emit_over_list(context, builder, signature.return_type, entries)

        return table.part(name)(table), emit

    return part_of


keys_of, _values_of, _items_of = map(_part, ("keys", "values", "items"))


@lower_builtin("getiter", TableType)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    table, keys_type = signature.args[0], signature.return_type.items
    if table.kind == SET:
        keys = context.compile_internal(
            builder, lambda table: in_python_order(keys_of(table)), keys_type(table), args
        )
    else:
        entries = context.make_helper(builder, table, args[0]).entries
        keys = emit_over_list(context, builder, keys_type, entries)
    iterator = context.get_function("getiter", signature.return_type(keys_type))(builder, [keys])
    context.nrt.decref(builder, keys_type, keys)
    return iterator


def _is_filled_dict(kind: Any) -> bool:
    return is_dict(kind) and kind.key_type is not NOTHING


@operation(len)
def _length(table: Any) -> Any:
    return (lambda table: len(table._entries)) if isinstance(table, TableType) else None


@operation(bool)
def _is_not_empty(table: Any) -> Any:
    return (lambda table: len(table._entries) > 0) if isinstance(table, TableType) else None


@operation(operator.contains)
def _contains(table: Any, key: Any) -> Any:
    def contains(table: Any, key: Any) -> bool:
        start, count = span_of(table._entries)
        return hashing.find(start, count, key) >= 0

    return contains if isinstance(table, TableType) else None


@operation(operator.setitem)
def _put(table: Any, key: Any, value: Any) -> Any:
    if not isinstance(table, TableType) or table.key_type is NOTHING:
        return None
    key_type, value_type = table.key_type, table.value_type
    if (common_type(key, key_type), common_type(value, value_type)) != (key_type, value_type):
        return None
    if value != EMPTY_LIST and are_like_containers(value, value_type) and needs_copy(value, value_type):
        return None

    def put(table: Any, key: Any, value: Any) -> None:
        entries, stored = table._entries, converted(value, value_type)
        start, count = span_of(entries)
        place = hashing.find(start, count, key)
        if place < 0:
            hashing.append(entries, converted(key, key_type), stored)
        else:
            entry = entries[place]
            entries[place] = (entry[0], stored, entry[2], entry[3])

    return put


@by_type
def _missing(table: Any, key: Any) -> Any:
    """What a Counter or a defaultdict gives for a key that it lacks."""
    value_type = table.value_type

    def new_zero(table: Any, key: Any) -> Any:
        zero = table[key] = converted(0, value_type)
        return zero

    def new_list(table: Any, key: Any) -> Any:
        items = table[key] = empty(value_type)
        return items

    stores_nothing = table.kind == COUNTER or table.key_type is NOTHING
    if isinstance(value_type, types.List):
        return (lambda table, key: empty(value_type)) if stores_nothing else new_list
    return (lambda table, key: converted(0, value_type)) if stores_nothing else new_zero


@operation(operator.getitem)
def _look_up(table: Any, key: Any) -> Any:
    def strictly(table: Any, key: Any) -> Any:
        start, count = span_of(table._entries)
        place = hashing.find(start, count, key)
        if place < 0:
            raise KeyError("the dict has no such key")
        return item_at(start, place)[1]

    def with_default(table: Any, key: Any) -> Any:
        start, count = span_of(table._entries)
        place = hashing.find(start, count, key)
        return _missing(table, key) if place < 0 else item_at(start, place)[1]

    if is_dict(table) and table.kind in (COUNTER, DEFAULT_DICT):
        return with_default
    return strictly if _is_filled_dict(table) else None


@operation(operator.delitem)
def _delete(table: Any, key: Any) -> Any:
    def delete(table: Any, key: Any) -> None:
        table.pop(key)

    def delete_count(table: Any, key: Any) -> None:
        table.pop(key, 0)

    return (delete_count if table.kind == COUNTER else delete) if _is_filled_dict(table) else None


def _is_omitted(default: Any) -> bool:
    return default is None or isinstance(default, types.Omitted)


def _value_or(table: TableType, default: Any) -> Any:
    return common_type(table.value_type, types.none if _is_omitted(default) else types.unliteral(default))


@method
def _get(table: Any, key: Any, default: Any = None) -> Any:
    if not is_dict(table) or (either := _value_or(table, default)) is None:
        return None

    def get(table: Any, key: Any, default: Any = None) -> Any:
        start, count = span_of(table._entries)
        place = hashing.find(start, count, key)
        return converted(default, either) if place < 0 else converted(item_at(start, place)[1], either)

    return (lambda table, key, default=None: default) if table.value_type is NOTHING else get


@method
def _pop(table: Any, key: Any, default: Any = None) -> Any:
    if not _is_filled_dict(table) or (either := _value_or(table, default)) is None:
        return None

    def strictly(table: Any, key: Any, default: Any = None) -> Any:
        start, count = span_of(table._entries)
        place = hashing.find(start, count, key)
        if place < 0:
            raise KeyError("the dict has no such key")
        return hashing.remove(table._entries, place)

    def with_default(table: Any, key: Any, default: Any = None) -> Any:
        start, count = span_of(table._entries)
        place = hashing.find(start, count, key)
        if place < 0:
            return converted(default, either)
        return converted(hashing.remove(table._entries, place), either)

    return strictly if _is_omitted(default) else with_default


@method
def _setdefault(table: Any, key: Any, default: Any) -> Any:
    def setdefault(table: Any, key: Any, default: Any) -> Any:
        if key not in table:
            table[key] = default
        return table[key]

    return setdefault if _is_filled_dict(table) else None


@method
def _keys(table: Any) -> Any:
    """The table itself, which behaves as its keys do, and shows later changes."""
    return (lambda table: table) if is_dict(table) else None


@method
def _values(table: Any) -> Any:
    return (lambda table: _values_of(table)) if _is_filled_dict(table) else None


@method
def _items(table: Any) -> Any:
    return (lambda table: _items_of(table)) if _is_filled_dict(table) else None


@method
def _clear(table: Any) -> Any:
    return None if is_set(table) else lambda table: table._entries.clear()


@method
def _copy(table: Any) -> Any:
    made = table.loosened() if is_set(table) else table

    def copy(table: Any) -> Any:
        other = empty(made)
        for entry in table._entries:
            other._entries.append(entry)
        return other

    return copy


@method
def _total(table: Any) -> Any:
    return (lambda table: sum(_values_of(table))) if table.kind == COUNTER else None


@intrinsic
def pairs_of(_: Any, source: Any) -> Typed | None:
    """What `dict(source)` goes through."""
    return through(_items_of if _is_filled_dict(source) else uniform, source)


@overload(operator.getitem, jit_options=INLINED, strict=False, prefer_literal=True)
def _look_up_field(record: Any, key: Any) -> Any:
    """A constant dict whose values are of several kinds is a named tuple, with its keys in `names`."""
    names = getattr(getattr(record, "instance_class", None), "names", ())
    if not isinstance(key, types.StringLiteral) or key.literal_value not in names:
        return None
    place = names.index(key.literal_value)
    return lambda record, key: record[place]
