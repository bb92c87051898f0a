"""A view's sequences in compiled code: they act as tuples do, and compute only the items that are read."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    register_model,
)

from sim.engine.compilable import compiled_as
from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.machine_code import INLINED, Implementation, chooser, method_of
from sim.engine.jit.numba_internals import (
    RefType,
    cgutils,
    impl_ret_borrowed,
    iternext_impl,
    normalize_slice,
    slice_span,
)
from sim.engine.sequence import sequence

OWNER = types.MemInfoPointer(types.voidptr)  # counts the references to a piece of the heap


class SequenceType(types.IterableType):
    def __init__(self, item: Any, source: Any, item_type: Any, owned: bool = False) -> None:
        self.item, self.source, self.dtype, self.owned = item, source, item_type, owned
        function, owner = item.typing_key, ", owned" if owned else ""
        super().__init__(f"sequence({function.__module__}.{function.__qualname__}, {source}{owner})")

    @property
    def joins_owned(self) -> bool:
        """Whether its source is sequences that keep a piece of the heap alive, as it then must."""
        parts = self.source if isinstance(self.source, types.BaseTuple) else ()
        return any(isinstance(part, SequenceType) and (part.owned or part.joins_owned) for part in parts)

    def with_owner(self) -> "SequenceType":
        return SequenceType(self.item, self.source, self.dtype, owned=True)

    @property
    def iterator_type(self) -> "IteratorType":
        return IteratorType(self)


class IteratorType(types.SimpleIteratorType):
    def __init__(self, items: SequenceType) -> None:
        self.items = items
        super().__init__(f"iter({items})", items.dtype)


class PointingModel(models.StructModel):
    """A struct that points into a row or the rules, and copies neither.

    The engine's rows outlive it. A row on the heap is kept alive by the member `owner`.
    """

    def get_data_type(self) -> Any:
        return self.get_value_type()

    def as_data(self, builder: Any, value: Any) -> Any:
        return value

    def load_from_data_pointer(self, builder: Any, pointer: Any, align: int | None = None) -> Any:
        return builder.load(pointer, align=align)

    get_return_type = get_data_type
    from_data = as_return = from_return = as_data

    def traverse(self, builder: Any) -> list[Any]:
        return [(self.get_type(at), functools.partial(self.get, builder, pos=at)) for at in self._counted()]

    def inner_models(self) -> list[Any]:
        return [self.get_model(at) for at in self._counted()]

    def _counted(self) -> list[int]:
        counted = ["owner", "items"]
        if getattr(self.fe_type, "joins_owned", False):
            counted.append("source")
        return [at for at, name in enumerate(self._fields) if name in counted]


@register_model(SequenceType)
class _SequenceModel(PointingModel):
    def __init__(self, manager: Any, kind: SequenceType) -> None:
        numbers = [(name, types.int64) for name in ("start", "step", "length")]
        owner = [("owner", OWNER)] if kind.owned else []
        super().__init__(manager, kind, [("source", kind.source), *numbers, *owner])


@register_model(IteratorType)
class _IteratorModel(PointingModel):
    def __init__(self, manager: Any, kind: IteratorType) -> None:
        members = [("items", kind.items), ("next", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


for _member in ("source", "start", "step", "length"):
    make_attribute_wrapper(SequenceType, _member, f"_{_member}")


def _build(context: Any, builder: Any, kind: SequenceType, *members: Any) -> Any:
    items = cgutils.create_struct_proxy(kind)(context, builder)
    items.source, items.start, items.step, items.length = members
    return items._getvalue()


def with_owner(context: Any, builder: Any, kind: SequenceType, value: Any, owner: Any) -> Any:
    """The same items, as a new reference to the piece of the heap that they are read from."""
    owned = kind.with_owner()
    items = cgutils.create_struct_proxy(kind)(context, builder, value=value)
    built = _build(context, builder, owned, items.source, items.start, items.step, items.length)
    kept = cgutils.create_struct_proxy(owned)(context, builder, value=built)
    kept.owner = owner
    return impl_ret_borrowed(context, builder, owned, kept._getvalue())


@intrinsic
def new_sequence(typing: Any, item: Any, source: Any, length: Any) -> Typed:
    source = types.unliteral(source)
    item_type = types.unliteral(typing.resolve_function_type(item, (source, types.int64), {}).return_type)
    kind = SequenceType(item, source, item_type)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        zero, one = (context.get_constant(types.int64, number) for number in (0, 1))
        items = _build(context, builder, kind, args[1], zero, one, args[2])
        return impl_ret_borrowed(context, builder, kind, items) if kind.joins_owned else items

    return kind(item, source, types.int64), emit


compiled_as(lambda item, source, length: new_sequence(item, source, length))(sequence)


@intrinsic
def _part(_: Any, items: Any, start: Any, step: Any, length: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        part = cgutils.create_struct_proxy(items)(context, builder, value=args[0])
        part.start, part.step, part.length = args[1:]
        return impl_ret_borrowed(context, builder, items, part._getvalue())

    return items(items, types.int64, types.int64, types.int64), emit


def _emit_item(context: Any, builder: Any, kind: SequenceType, value: Any, index: Any) -> Any:
    items = cgutils.create_struct_proxy(kind)(context, builder, value=value)
    call = context.typing_context.resolve_function_type(kind.item, (kind.source, types.int64), {})
    place = builder.add(items.start, builder.mul(index, items.step))
    return context.get_function(kind.item, call)(builder, (items.source, place))


@intrinsic
def _item(_: Any, items: Any, index: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _emit_item(context, builder, items, *args)

    return items.dtype(items, types.int64), emit


@lower_builtin("getiter", SequenceType)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = cgutils.create_struct_proxy(signature.return_type)(context, builder)
    iterator.items = args[0]
    iterator.next = cgutils.alloca_once_value(builder, context.get_constant(types.int64, 0))
    return impl_ret_borrowed(context, builder, signature.return_type, iterator._getvalue())


@lower_builtin("iternext", IteratorType)
@iternext_impl(RefType.NEW)
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    kind = signature.args[0]
    iterator = cgutils.create_struct_proxy(kind)(context, builder, value=args[0])
    items = cgutils.create_struct_proxy(kind.items)(context, builder, value=iterator.items)
    index = builder.load(iterator.next)
    more = builder.icmp_signed("<", index, items.length)
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_emit_item(context, builder, kind.items, iterator.items, index))
        builder.store(builder.add(index, index.type(1)), iterator.next)


def _for_sequences(operation: Callable[..., Any]) -> Callable[[Callable[..., Any]], None]:
    def register(implementation: Callable[..., Any]) -> None:
        def fits(*arguments: Any) -> bool:
            return len(arguments) == implementation.__code__.co_argcount and isinstance(
                arguments[0], SequenceType
            )

        overload(operation, **INLINED)(chooser(implementation, fits))

    return register


@_for_sequences(len)
def _length(items: Any) -> int:
    return items._length


@_for_sequences(bool)
def _is_not_empty(items: Any) -> bool:
    return items._length > 0


@_for_sequences(reversed)
def _reversed(items: Any) -> Any:
    return items[::-1]


@_for_sequences(operator.contains)
def _contains(items: Any, wanted: Any) -> bool:
    return items.count(wanted) > 0


def _at(items: Any, index: int) -> Any:
    place = index + items._length if index < 0 else index
    if place < 0 or place >= items._length:
        raise IndexError("tuple index out of range")
    return _item(items, place)


def _sliced(items: Any, index: slice) -> Any:
    span = normalize_slice(index, items._length)
    return _part(items, items._start + span.start * items._step, span.step * items._step, slice_span(span))


def _at_optional(items: Any, index: int | None) -> Any:
    if index is None:
        raise TypeError("tuple indices must be integers, not None")
    return items[index + 0]


@overload(operator.getitem, **INLINED)
def _get(items: Any, index: Any) -> Implementation:
    if not isinstance(items, SequenceType):
        return None
    ways: dict[type, Any] = {types.Integer: _at, types.SliceType: _sliced, types.Optional: _at_optional}
    return next((way for kind, way in ways.items() if isinstance(index, kind)), None)


@method_of(SequenceType)
def count(items: Any, wanted: Any) -> int:
    found = 0
    for item in items:
        found += item == wanted
    return found


@method_of(SequenceType)
def index(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if item == wanted:
            return place
    raise ValueError("tuple.index(x): x not in tuple")
