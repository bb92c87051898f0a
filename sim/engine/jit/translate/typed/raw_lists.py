"""Reads and fills a list without counting references to it. That would take most of a small dict's time."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.numba_internals import ListInstance, capacity_of, impl_ret_borrowed


@intrinsic
def span_of(_: Any, items: Any) -> Typed:
    """Where the items lie, and their number. It holds while the caller keeps the list, and its length."""
    span = types.Tuple((types.CPointer(items.dtype), types.int64))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        held = ListInstance(context, builder, items, args[0])
        return context.make_tuple(builder, span, (held.data, held.size))

    return span(items), emit


@intrinsic
def item_at(_: Any, start: Any, index: Any) -> Typed:
    """The index is not checked."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        item = context.unpack_value(builder, start.dtype, builder.gep(args[0], [args[1]]))
        return impl_ret_borrowed(context, builder, start.dtype, item)

    return start.dtype(start, types.int64), emit


@intrinsic
def append_in_room(_: Any, items: Any, item: Any, most: Any) -> Typed:
    """Append, unless the list would need more memory or has `most` items. The result says whether it did."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        held = ListInstance(context, builder, items, args[0])
        size = held.size
        has_room = builder.icmp_signed("<", size, capacity_of(held))
        fits = builder.and_(has_room, builder.icmp_signed("<", size, args[2]))
        with builder.if_then(fits, likely=True):
            held.inititem(size, args[1], incref=True)
            held.size = builder.add(size, size.type(1))
        return fits

    return types.boolean(items, items.dtype, types.int64), emit
