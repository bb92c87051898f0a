"""The types that translated code adds to numba's, and the one type in which two values can meet."""

from typing import Any, ClassVar

from numba import types
from numba.extending import make_attribute_wrapper, models, overload, register_model

from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.machine_code import chooser
from sim.engine.jit.numba_internals import BaseContext, TypingError, cpu_target
from sim.engine.jit.sequences import SequenceType
from sim.engine.jit.translate.typed.parts import PartCompiler
from sim.engine.jit.translate.typed.raw_lists import item_at, span_of

INLINED = {"forceinline": True, "_nrt": True, "error_model": "python", "pipeline_class": PartCompiler}
NOTHING = types.Opaque("nothing")  # what an empty dict or set holds, until a later line tells
EMPTY_LIST = types.List(NOTHING)  # one that is put straight into another container
# `view.table and chip > 3` is a tuple or a bool. Of such a value, only whether it is true is kept.
TRUTH = types.Opaque("truth")

# The kinds of table. The order of a set depends on how it was built, which is not known of a loose one.
DICT, COUNTER, DEFAULT_DICT = "dict", "Counter", "defaultdict"
SET, CONSTANT_SET, LOOSE_SET = "set", "constant set", "loose set"
SETS = (SET, CONSTANT_SET, LOOSE_SET)


class MisuseError(TypingError):
    """Raised while typing, by code that can say what is wrong better than `explaining` could."""

    latest: ClassVar["MisuseError | None"] = None  # numba keeps only the text of an error in a typer

    def __init__(self, cause: str, rewrite: str) -> None:
        super().__init__(cause)
        self.cause, self.rewrite = cause, rewrite
        MisuseError.latest = self


def native(function: Any) -> Any:
    """Lets compiled code call a function that may allocate. It is inlined only if it is small."""
    overload(function, jit_options=INLINED | {"forceinline": False}, strict=False)(chooser(function))
    return function


def by_type(choose: Any) -> Any:
    """Compiled code may call `choose`, and then runs the function that it returns for the types."""
    overload(choose, jit_options=INLINED, strict=False)(choose)
    return choose


@native
def _list_item(items: Any, index: int) -> Any:
    start, count = span_of(items)
    if index >= count:
        raise RuntimeError("a dict or a set changed size during a loop over it")
    return item_at(start, index)


@native
def _key_at(entries: Any, index: int) -> Any:
    return _list_item(entries, index)[0]


@native
def _value_at(entries: Any, index: int) -> Any:
    return _list_item(entries, index)[1]


@native
def _pair_at(entries: Any, index: int) -> Any:
    return _list_item(entries, index)[:2]


def _over_list(item: Any, source: Any, item_type: Any) -> SequenceType:
    cpu_target.typing_context.refresh()
    return SequenceType(cpu_target.typing_context.resolve_value_type(item), source, item_type, owned=True)


def stored_tuple(item_type: Any) -> SequenceType:
    """A tuple whose length is known only when it runs. It keeps its items in a list."""
    return _over_list(_list_item, types.List(item_type), item_type)


def through(function: Any, *kinds: Any) -> Typed | None:
    """For an intrinsic: call `function` for these types. Unlike `by_type`, that compiles nothing more."""
    callee = TYPING.resolve_value_type(function)
    if (signature := TYPING.resolve_function_type(callee, kinds, {})) is None:
        return None
    return signature, lambda context, builder, _, args: context.get_function(callee, signature)(builder, args)


class TableType(types.IterableType):
    """A dict or a set: a list of entries, in the order in which their keys came."""

    mutable = True

    def __init__(self, kind: str, key_type: Any, value_type: Any = types.boolean) -> None:
        self.kind, self.key_type, self.value_type = kind, key_type, value_type
        # The last two are links, by which `hashing` finds a key among many.
        self.entry = types.Tuple((key_type, value_type, types.int64, types.int64))
        self.entries = types.List(self.entry)
        super().__init__(f"{kind}({key_type}, {value_type})")

    def part(self, name: str) -> SequenceType:
        item, item_type = {
            "keys": (_key_at, self.key_type),
            "values": (_value_at, self.value_type),
            "items": (_pair_at, types.Tuple((self.key_type, self.value_type))),
        }[name]
        return _over_list(item, self.entries, item_type)

    def loosened(self) -> "TableType":
        return TableType(LOOSE_SET, self.key_type)

    @property
    def has_order(self) -> bool:
        return self.kind != LOOSE_SET and (self.kind != SET or isinstance(self.key_type, types.Integer))

    @property
    def iterator_type(self) -> Any:
        if self.key_type is NOTHING:
            raise MisuseError("nothing is ever put into this dict or set", "Remove it")
        if not self.has_order:
            cause = "compiled code cannot go through this set in the order that Python would"
            raise MisuseError(cause, "Put `sorted(...)` around the set")
        return (stored_tuple(self.key_type) if self.kind == SET else self.part("keys")).iterator_type


@register_model(TableType)
class _TableModel(models.StructModel):
    def __init__(self, manager: Any, kind: TableType) -> None:
        super().__init__(manager, kind, [("entries", kind.entries)])


make_attribute_wrapper(TableType, "entries", "_entries")


def is_set(kind: Any) -> bool:
    return isinstance(kind, TableType) and kind.kind in SETS


def is_dict(kind: Any) -> bool:
    return isinstance(kind, TableType) and kind.kind not in SETS


def is_tuple(kind: Any) -> bool:
    return isinstance(kind, SequenceType | types.BaseAnonymousTuple)


def are_like_containers(first: Any, second: Any) -> bool:
    """Two lists, or two tables. They can be changed, so a copy cannot stand in for one."""
    return any(isinstance(first, kind) and isinstance(second, kind) for kind in (types.List, TableType))


class _Typing:
    """numba's typing context, in which more pairs of types have a common one."""

    unify_types = BaseContext.unify_types

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.typing_context, name)

    def unify_pairs(self, first: Any, second: Any) -> Any:
        if NOTHING in (first, second):
            return types.unliteral(second if first is NOTHING else first)
        if isinstance(first, TableType) and isinstance(second, TableType):
            return self._common_table(first, second)
        common = BaseContext.unify_pairs(self, first, second)
        if common is None and {types.boolean, TRUTH} & {types.unliteral(first), types.unliteral(second)}:
            return TRUTH
        return self._common_sequence(first, second) if common is None else common

    def _common_table(self, first: TableType, second: TableType) -> Any:
        if first.kind != second.kind and not (is_set(first) and is_set(second)):
            return None
        key = self.unify_pairs(first.key_type, second.key_type)
        value = self.unify_pairs(first.value_type, second.value_type)
        if key is None or value is None:
            return None
        return TableType(first.kind if first.kind == second.kind else LOOSE_SET, key, value)

    def _common_sequence(self, *pair: Any) -> Any:
        if not all(is_tuple(kind) or isinstance(kind, types.List | types.RangeType) for kind in pair):
            return None
        items = [item for kind in pair for item in item_types(kind)]
        if (item := self.unify_types(*items)) is None:
            return None
        return types.List(item) if any(isinstance(kind, types.List) for kind in pair) else stored_tuple(item)


def item_types(kind: Any) -> list[Any]:
    if isinstance(kind, types.RangeType):
        return [types.int64]
    return [types.unliteral(item) for item in (kind if isinstance(kind, types.BaseTuple) else [kind.dtype])]


TYPING = _Typing()
common_type = TYPING.unify_types
