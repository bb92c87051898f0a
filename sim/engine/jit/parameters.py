"""A compiled bot's parameters follow the rules in memory, so other values need no compiling."""

import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from sim.engine.jit.intrinsics import Typed

Kinds = Mapping[str, type]  # each parameter's: bool, int or float
_NUMBA_TYPES = {bool: types.boolean, int: types.int64, float: types.float64}
_WORD = 8


def _first_place(rules_dtype: np.dtype) -> int:
    return -(-rules_dtype.itemsize // _WORD) * _WORD


def followed_by(rules: np.ndarray, values: Sequence[float]) -> np.ndarray:
    """A copy of the rules, with a word for each value behind it."""
    words = b"".join(struct.pack("d" if isinstance(value, float) else "q", value) for value in values)
    memory = bytearray(rules.tobytes().ljust(_first_place(rules.dtype), b"\0") + words)
    return np.frombuffer(memory, rules.dtype, count=1)


def numba_types(kinds: Kinds) -> list[Any]:
    return [_NUMBA_TYPES[kind] for kind in kinds.values()]


def value_reader(rules_dtype: np.dtype, kinds: Kinds) -> Callable[[int], tuple[Any, ...]]:
    """For compiled code: the values that follow the rules at an address."""
    result = types.BaseTuple.from_types(numba_types(kinds))

    @intrinsic
    def values_at(_: Any, rules: Any) -> Typed:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = []
            for place, kind in enumerate(result):
                stored = types.float64 if kind == types.float64 else types.int64
                address = builder.add(args[0], args[0].type(_first_place(rules_dtype) + place * _WORD))
                word = builder.load(builder.inttoptr(address, context.get_value_type(stored).as_pointer()))
                values.append(context.cast(builder, word, stored, kind))
            return context.make_tuple(builder, result, values)

        return result(types.int64), emit

    return values_at


def entry_source(names: Sequence[str]) -> str:
    """Of a function that takes the values in order, and passes them to `BOT` by name."""
    taken = "".join(f", value{place}" for place in range(len(names)))
    passed = "".join(f", {name}=value{place}" for place, name in enumerate(names))
    return f"def entry(view, rng{taken}): return BOT(view, rng{passed})"


def entry_for(bot: Callable[..., Any], names: Sequence[str]) -> Callable[..., Any]:
    scope: dict[str, Any] = {"BOT": bot, "__name__": "builtins"}  # kept code imports the module of that name
    exec(entry_source(names), scope)
    return scope["entry"]
