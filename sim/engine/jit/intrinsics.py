"""The few machine operations that numba does not offer."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sim.engine import bits, chance, game
from sim.engine.compilable import compiled_as
from sim.engine.jit.numba_internals import cgutils

Typed = tuple[Any, Callable[..., Any]]  # a signature, and the function that emits its code
_I32, _I64, _I128 = ir.IntType(32), ir.IntType(64), ir.IntType(128)


@intrinsic
def _count(_: Any, value: Any) -> Typed:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def _lowest(_: Any, value: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), emit


@intrinsic
def _high_product(_: Any, left: Any, right: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        product = builder.mul(builder.zext(args[0], _I128), builder.zext(args[1], _I128))
        return builder.trunc(builder.lshr(product, _I128(64)), _I64)

    return types.int64(types.uint64, types.int64), emit


compiled_as(lambda bits: _count(bits))(bits.count)
compiled_as(lambda bits: _lowest(bits))(bits.lowest)
compiled_as(lambda bits, limit: _high_product(bits, limit))(chance.below)


@intrinsic
def address_of(_: Any, record: Any) -> Typed:
    return types.int64(record), lambda context, builder, signature, args: builder.ptrtoint(args[0], _I64)


@intrinsic
def copy_bytes(_: Any, target: Any, source: Any, size: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        target, source = (builder.inttoptr(address, cgutils.voidptr_t) for address in args[:2])
        cgutils.raw_memcpy(builder, target, source, args[2], 1)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), emit


@intrinsic
def clear_bytes(_: Any, target: Any, size: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(builder, builder.inttoptr(args[0], cgutils.voidptr_t), args[1], 0)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), emit


@intrinsic
def _size_of(_: Any, record: Any) -> Typed:
    return types.int64(record), lambda context, builder, signature, args: _I64(record.size)


compiled_as(lambda state: clear_bytes(address_of(state), _size_of(state)))(game.wipe)


@intrinsic
def prefetch(_: Any, address: Any) -> Typed:
    """Start to bring that memory into the processor's cache. Any address is harmless."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [builder.inttoptr(args[0], cgutils.voidptr_t), _I32(1), _I32(3), _I32(1)])
        return context.get_dummy_value()

    return types.none(types.int64), emit


def _reader(kind: Any) -> Callable[[int], Any]:
    """For compiled code: turns an address into a pointer or a record of that type."""

    @intrinsic
    def read_at(_: Any, address: Any) -> Typed:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(kind))

        return kind(types.int64), emit

    return read_at


def record_reader(dtype: Any) -> Callable[[int], Any]:
    return _reader(numba.from_dtype(dtype))


words_at, bytes_at = _reader(types.CPointer(types.int64)), _reader(types.CPointer(types.int8))

RAISED = -(1 << 62)  # in place of a move, where a compiled bot raised
DECISION = types.int64(types.int64, types.int64, types.uint64)  # the addresses of row and rules, and a key


@intrinsic
def call_decision(_: Any, address: Any, row: Any, rules: Any, key: Any) -> Typed:
    """Call the compiled `DECISION` function at `address`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        function_type = context.call_conv.get_function_type(DECISION.return_type, DECISION.args)
        function = builder.inttoptr(args[0], function_type.as_pointer())
        status, move = context.call_conv.call_function(
            builder, function, DECISION.return_type, DECISION.args, args[1:]
        )
        return builder.select(status.is_error, _I64(RAISED), move)

    return types.int64(types.int64, *DECISION.args), emit
