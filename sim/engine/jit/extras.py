"""In compiled code, a named tuple's extra lies behind its last field, where no use of a tuple looks."""

from typing import Any

from numba import types
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, overload, register_model

from sim.engine.extras import with_extra
from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.machine_code import LEAN
from sim.engine.jit.numba_internals import AttributeTemplate, cgutils, impl_ret_borrowed


class ExtendedTupleType(types.NamedTuple):
    def __init__(self, fields: Any, named: Any, extra: Any) -> None:
        self.extra = extra
        super().__init__(fields, named)
        self.name += f" with {named._extra}"

    @property
    def key(self) -> Any:
        return (*super().key, self.extra)

    @property
    def members(self) -> dict[str, Any]:
        return {**dict(zip(self.fields, self.types, strict=True)), self.instance_class._extra: self.extra}


@register_model(ExtendedTupleType)
class _ExtendedTupleModel(models.StructModel):
    def __init__(self, manager: Any, kind: ExtendedTupleType) -> None:
        super().__init__(manager, kind, list(kind.members.items()))


@intrinsic
def _extended(_: Any, fresh: Any, extra: Any) -> Typed:
    kind = ExtendedTupleType(fresh.types, fresh.instance_class, extra)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        members = [*cgutils.unpack_tuple(builder, args[0], len(fresh)), args[1]]
        return impl_ret_borrowed(context, builder, kind, context.make_tuple(builder, kind, members))

    return kind(fresh, extra), emit


@overload(with_extra, jit_options={**LEAN, "forceinline": True}, strict=False)
def _with_extra(fresh: Any, extra: Any) -> Any:
    return lambda fresh, extra: _extended(fresh, extra)


@infer_getattr
class _MemberTypes(AttributeTemplate):
    key = ExtendedTupleType

    def generic_resolve(self, record: ExtendedTupleType, name: str) -> Any:
        return record.members.get(name)


@lower_getattr_generic(ExtendedTupleType)
def _read_member(context: Any, builder: Any, kind: ExtendedTupleType, value: Any, name: str) -> Any:
    member = builder.extract_value(value, list(kind.members).index(name))
    return impl_ret_borrowed(context, builder, kind.members[name], member)
