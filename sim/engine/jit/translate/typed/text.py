"""f-strings and `print` in translated code. Python itself makes the text, which is slow but the same."""

import functools
from typing import Any

from numba import types
from numba.extending import box, intrinsic

from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.numba_internals import cgutils, impl_ret_borrowed
from sim.engine.jit.sequences import SequenceType
from sim.engine.jit.translate.typed.conversions import emit_conversion, emit_over_list
from sim.engine.jit.translate.typed.kinds import MisuseError, TableType, is_set, item_types

_SIMPLE = (types.Number, types.Boolean, types.UnicodeType, types.NoneType, types.EnumMember)


def _can_show(kind: Any) -> bool:
    if isinstance(kind, types.Optional):
        return _can_show(kind.type)
    if isinstance(kind, TableType):
        return _can_show(kind.key_type) and _can_show(kind.value_type)
    if isinstance(kind, SequenceType | types.List | types.BaseTuple):
        return all(map(_can_show, item_types(kind)))
    return isinstance(kind, _SIMPLE)


def _call_python(python: Any, function: Any, arguments: list[Any]) -> Any:
    """Takes over the references of the arguments."""
    callee = python.unserialize(python.serialize_object(function))
    result = python.call_function_objargs(callee, arguments)
    for held in (callee, *arguments):
        python.decref(held)
    return result


@box(SequenceType)
def _box_sequence(kind: SequenceType, value: Any, boxing: Any) -> Any:
    context, builder, listed = boxing.context, boxing.builder, types.List(kind.dtype)
    items = emit_conversion(context, builder, value, kind, listed)
    context.nrt.decref(builder, kind, value)
    return _call_python(boxing.pyapi, tuple, [boxing.box(listed, items)])


@box(TableType)
def _box_table(kind: TableType, value: Any, boxing: Any) -> Any:
    context, builder, part = boxing.context, boxing.builder, kind.part("keys" if is_set(kind) else "items")
    items = emit_over_list(context, builder, part, context.make_helper(builder, kind, value).entries)
    context.nrt.decref(builder, kind, value)
    return _call_python(boxing.pyapi, set if is_set(kind) else dict, [boxing.box(part, items)])


def text_maker(template: str, is_printed: bool) -> Any:
    """For compiled code: a function of a tuple, whose items fill the template as in `str.format`."""

    @intrinsic
    def make_text(_: Any, values: Any) -> Typed:
        kinds = item_types(values)
        if not all(map(_can_show, kinds)):
            raise MisuseError(
                "compiled code cannot turn a view, a state, an array or a function into text",
                "Show the parts that you need, such as `view.legal` or `list(array)`",
            )

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            python = context.get_python_api(builder)
            lock = python.gil_ensure()
            shown = [
                python.from_native_value(kind, impl_ret_borrowed(context, builder, kind, value))
                for kind, value in zip(kinds, cgutils.unpack_tuple(builder, args[0]), strict=True)
            ]
            text = _call_python(python, template.format, shown)
            with builder.if_then(cgutils.is_null(builder, text), likely=False):
                python.err_clear()
                python.gil_release(lock)
                context.call_conv.return_user_exc(builder, ValueError, ("a value does not fit its format",))
            if is_printed:
                python.decref(_call_python(python, functools.partial(print, end=""), [text]))
                python.err_clear()
                result = context.get_dummy_value()
            else:
                result = python.to_native_value(types.unicode_type, text).value
                python.decref(text)
            python.gil_release(lock)
            return result

        return (types.none if is_printed else types.unicode_type)(types.Tuple(kinds)), emit

    return make_text
