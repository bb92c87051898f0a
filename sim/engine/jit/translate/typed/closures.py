"""A translated function as a value, together with the values that it uses from around it."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model

from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.numba_internals import cgutils, impl_ret_borrowed

Lookup = Callable[[], Any]  # gives a function's dispatcher, which exists only when all are translated


def compiled_for(dispatcher: Any, arguments: Any) -> Any:
    """numba's result for these types. It would compile anew for each literal number."""
    kinds = tuple(map(types.unliteral, arguments))
    dispatcher.compile(kinds)
    return dispatcher.overloads[kinds]


def _emit_call(context: Any, builder: Any, result: Any, values: list[Any], kinds: Any) -> Any:
    context.add_linking_libs([result.library])
    parts = zip(values, kinds, result.signature.args, strict=True)
    arguments = [context.cast(builder, *part) for part in parts]
    return context.call_internal(builder, result.fndesc, result.signature, arguments)


class ClosureType(types.Callable):
    def __init__(self, dispatcher: Any, captured: Any) -> None:
        self.dispatcher, self.captured = dispatcher, captured
        self.failures: list[Exception] = []  # numba's own functions pass on only their text
        super().__init__(f"closure({dispatcher.py_func.__qualname__}, {captured})")

    @property
    def key(self) -> Any:
        return self.dispatcher, self.captured

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if kws or len(self.captured) + len(args) != self.dispatcher.py_func.__code__.co_argcount:
            return None
        try:
            result = compiled_for(self.dispatcher, (*self.captured, *args))
        except Exception as error:
            self.failures.append(error)
            raise
        return result.signature.return_type(*args).replace(recvr=self)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, signature: Any) -> Any:
        return ClosureType


@register_model(ClosureType)
class _ClosureModel(models.StructModel):
    def __init__(self, manager: Any, kind: ClosureType) -> None:
        super().__init__(manager, kind, [("captured", kind.captured)])


@lower_builtin(ClosureType, ClosureType, types.VarArg(types.Any))
def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    closure, *given = signature.args
    captured = cgutils.unpack_tuple(builder, context.make_helper(builder, closure, args[0]).captured)
    kinds = (*closure.captured, *given)
    result = compiled_for(closure.dispatcher, kinds)
    return _emit_call(context, builder, result, [*captured, *args[1:]], kinds)


def closure_maker(lookup: Lookup) -> Any:
    @intrinsic
    def make_closure(_: Any, captured: Any) -> Typed:
        kind = ClosureType(lookup(), types.Tuple([types.unliteral(each) for each in captured]))

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            closure = context.make_helper(builder, kind)
            closure.captured = args[0]
            return impl_ret_borrowed(context, builder, kind, closure._getvalue())

        return kind(kind.captured), emit

    return make_closure


@intrinsic
def first_result(_: Any, function: Any) -> Typed:
    """Calls a closure only once in the life of the process. That is how a constant dict or list is built."""
    result = compiled_for(function.dispatcher, ())
    kind = result.signature.return_type

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def variable(name: str, held: Any) -> Any:
            name = f"{function.dispatcher.py_func.__qualname__}.{name}"
            if name not in builder.module.globals:
                made = cgutils.add_global_variable(builder.module, held, name)
                made.linkage, made.initializer = "linkonce_odr", held(None)
            return builder.module.globals[name]

        value, is_made = variable("value", context.get_value_type(kind)), variable("is_made", cgutils.int8_t)
        with builder.if_then(cgutils.is_null(builder, builder.load_atomic(is_made, "acquire", 1)), False):
            builder.store(_emit_call(context, builder, result, [], ()), value)
            builder.store_atomic(cgutils.int8_t(1), is_made, "release", 1)
        return impl_ret_borrowed(context, builder, kind, builder.load(value))

    return kind(function), emit
