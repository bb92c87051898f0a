"""Gives a value a wider type, where that takes a copy. numba's own casts must not allocate."""

from typing import Any

from numba import types
from numba.extending import intrinsic, lower_builtin, type_callable

from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.numba_internals import ListInstance, cgutils, impl_ret_borrowed
from sim.engine.jit.sequences import SequenceType
from sim.engine.jit.translate.typed.kinds import EMPTY_LIST, NOTHING, TRUTH, TableType, stored_tuple

_FIRST_ROOM = 7  # with more, numba would shrink the list when its first item comes


def needs_copy(source: Any, target: Any) -> bool:
    source, target = (kind.type if isinstance(kind, types.Optional) else kind for kind in (source, target))
    if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
        return any(map(needs_copy, source, target))
    if isinstance(source, types.List) and isinstance(target, types.List):
        return source.dtype != target.dtype
    is_ours = target == TRUTH or isinstance(target, SequenceType | types.List | TableType)
    return is_ours and source not in (target, types.none)


def emit_conversion(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    """A new reference."""
    if not needs_copy(source, target):
        return impl_ret_borrowed(context, builder, target, context.cast(builder, value, source, target))
    if isinstance(target, types.Optional):
        return _emit_optional(context, builder, value, source, target.type)
    if isinstance(target, types.BaseTuple):
        parts = zip(cgutils.unpack_tuple(builder, value), source, target, strict=True)
        items = [emit_conversion(context, builder, *part) for part in parts]
        return context.make_tuple(builder, target, items)
    if target == TRUTH:
        is_true = context.compile_internal(builder, lambda value: bool(value), types.boolean(source), [value])
        return builder.inttoptr(is_true, context.get_value_type(TRUTH))
    return context.compile_internal(builder, _copier(source, target), target(source), [value])


def _emit_optional(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    if not isinstance(source, types.Optional):
        present = emit_conversion(context, builder, value, source, target)
        return context.make_optional_value(builder, target, present)
    optional = context.make_helper(builder, source, value)
    result = cgutils.alloca_once_value(builder, context.make_optional_none(builder, target))
    with builder.if_then(cgutils.as_bool_bit(builder, optional.valid)):
        builder.store(_emit_optional(context, builder, optional.data, source.type, target), result)
    return builder.load(result)


def _copier(source: Any, target: Any) -> Any:
    if isinstance(target, TableType):

        def copy_table(table: Any) -> Any:
            copy = empty(target)
            for entry in table._entries:
                copy[entry[0]] = entry[1]
            return copy

        return (lambda table: empty(target)) if source.key_type is NOTHING else copy_table
    item_type, list_type = target.dtype, types.List(target.dtype)
    if isinstance(target, SequenceType):
        return lambda items: as_tuple(converted(items, list_type))
    if source in (EMPTY_LIST, types.Tuple(())):
        return lambda items: empty(list_type)
    if isinstance(source, types.BaseTuple) and source != (alike := types.UniTuple(item_type, len(source))):
        return lambda items: converted(converted(items, alike), list_type)

    def copy_list(items: Any) -> Any:
        copy = empty(list_type)
        for item in items:
            copy.append(converted(item, item_type))
        return copy

    return copy_list


@intrinsic
def converted(_: Any, value: Any, kind: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit_conversion(context, builder, args[0], value, kind.instance_type)

    return kind.instance_type(value, kind), emit


def widened(value: Any) -> Any:
    """Calls are put in after typing, each with the signature that says what to convert to."""


@type_callable(widened)
def _type_widened(_: Any) -> Any:
    return lambda value: value


@lower_builtin(widened, types.Any)
def _widen(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return emit_conversion(context, builder, args[0], signature.args[0], signature.return_type)


def _emit_empty(context: Any, builder: Any, kind: Any) -> Any:
    if isinstance(kind, types.List):
        return ListInstance.allocate(context, builder, kind, _FIRST_ROOM).value
    table = context.make_helper(builder, kind)
    table.entries = _emit_empty(context, builder, kind.entries)
    return table._getvalue()


def emit_new(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _emit_empty(context, builder, signature.return_type)


@intrinsic
def empty(_: Any, kind: Any) -> Typed:
    """A new list or table of that type, or of the wider one that `pipeline` puts into the signature."""
    return kind.instance_type(kind), emit_new


def emit_over_list(context: Any, builder: Any, kind: SequenceType, items: Any) -> Any:
    """A sequence that reads from a list, and keeps it alive."""
    source, sequence = ListInstance(context, builder, kind.source, items), context.make_helper(builder, kind)
    sequence.source, sequence.owner, sequence.length = items, source.meminfo, source.size
    sequence.start, sequence.step = (context.get_constant(types.int64, number) for number in (0, 1))
    return impl_ret_borrowed(context, builder, kind, sequence._getvalue())


@intrinsic
def as_tuple(_: Any, items: Any) -> Typed:
    """Of a list that nothing changes afterwards."""
    kind = stored_tuple(items.dtype)
    return kind(items), lambda context, builder, _, args: emit_over_list(context, builder, kind, args[0])
