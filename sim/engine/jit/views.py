"""Views for compiled bots: two pointers, and fields that are computed where a bot reads them."""

import functools
from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    make_attribute_wrapper,
    register_model,
)

from sim.engine.game import Game
from sim.engine.jit import extras  # noqa: F401  (it registers itself)
from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.numba_internals import AttributeTemplate, cgutils
from sim.engine.jit.sequences import OWNER, PointingModel, SequenceType, with_owner


class ViewType(types.Type):
    def __init__(self, game: Game, owned: bool = False) -> None:
        """An `owned` view has its row on the heap, as that of a sampled state has."""
        self.game, self.fields, self.owned = game, game.view._fields, owned
        self.row, self.rules = numba.from_dtype(game.row_dtype), numba.from_dtype(game.rules_dtype)
        super().__init__(f"view of {game.name}, owned" if owned else f"view of {game.name}")

    def reader(self, typing: Any, name: str) -> tuple[Any, Any]:
        """The type of a field's function, and its signature for this game's columns."""
        field = self.fields[name]
        arguments = [self.rules if each == "rules" else self.row.typeof(each) for each in field.parameters]
        # Python's integers do not overflow at 8 bits, so columns are widened as they are read.
        arguments = [types.int64 if isinstance(kind, types.Integer) else kind for kind in arguments]
        function = typing.resolve_value_type(field.read)
        return function, typing.resolve_function_type(function, tuple(arguments), {})


@register_model(ViewType)
class _ViewModel(PointingModel):
    def __init__(self, manager: Any, kind: ViewType) -> None:
        owner = [("owner", OWNER)] if kind.owned else []
        super().__init__(manager, kind, [("row", kind.row), ("rules", kind.rules), *owner])


make_attribute_wrapper(ViewType, "row", "_row")
make_attribute_wrapper(ViewType, "rules", "_rules")


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = ViewType

    def generic_resolve(self, view: ViewType, name: str) -> Any:
        if name not in view.fields:
            return None
        field = view.reader(self.context, name)[1].return_type
        return field.with_owner() if view.owned and isinstance(field, SequenceType) else field


@lower_getattr_generic(ViewType)
def _read_field(context: Any, builder: Any, kind: ViewType, value: Any, name: str) -> Any:
    view = cgutils.create_struct_proxy(kind)(context, builder, value=value)
    function, signature = kind.reader(context.typing_context, name)

    def argument(column: str, wanted: Any) -> Any:
        if column == "rules":
            return view.rules
        stored = context.get_getattr(kind.row, column)(context, builder, kind.row, view.row, column)
        return context.cast(builder, stored, kind.row.typeof(column), wanted)

    arguments = list(map(argument, kind.fields[name].parameters, signature.args))
    field = context.get_function(function, signature)(builder, arguments)
    if kind.owned and isinstance(signature.return_type, SequenceType):
        return with_owner(context, builder, signature.return_type, field, view.owner)
    return field


@functools.cache
def view_maker(game: Game) -> Callable[[int, int], Any]:
    """For compiled code: the view of the row and the rules at two addresses."""
    kind = ViewType(game)

    @intrinsic
    def view_at(_: Any, row: Any, rules: Any) -> Typed:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            view = cgutils.create_struct_proxy(kind)(context, builder)
            view.row = builder.inttoptr(args[0], context.get_value_type(kind.row))
            view.rules = builder.inttoptr(args[1], context.get_value_type(kind.rules))
            return view._getvalue()

        return kind(types.int64, types.int64), emit

    return view_at
