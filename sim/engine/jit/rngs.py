"""`Rng` in compiled code, draw for draw."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, make_attribute_wrapper, models, register_model

from sim.engine.chance import below, word
from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.machine_code import method_of
from sim.engine.jit.numba_internals import cgutils
from sim.engine.rng import FLOAT_STEP


class RngType(types.Type):
    def __init__(self) -> None:
        super().__init__("rng")


@register_model(RngType)
class _RngModel(models.StructModel):
    def __init__(self, manager: Any, kind: RngType) -> None:
        super().__init__(manager, kind, [("key", types.uint64), ("drawn", types.CPointer(types.int64))])


make_attribute_wrapper(RngType, "key", "_key")
make_attribute_wrapper(RngType, "drawn", "_drawn")


@intrinsic
def new_rng(_: Any, key: Any) -> Typed:
    """Its counter lives on the caller's stack."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rng = cgutils.create_struct_proxy(signature.return_type)(context, builder)
        rng.key = args[0]
        rng.drawn = cgutils.alloca_once_value(builder, context.get_constant(types.int64, 0))
        return rng._getvalue()

    return RngType()(types.uint64), emit


@method_of(RngType)
def _next(rng: Any) -> int:
    drawn = rng._drawn[0]
    rng._drawn[0] = drawn + 1
    return word(rng._key, drawn) if drawn else rng._key


@method_of(RngType)
def random(rng: Any) -> float:
    return np.int64(rng._next() >> np.uint64(11)) * FLOAT_STEP


@method_of(RngType)
def randrange(rng: Any, n: int) -> int:
    if n < 1:
        raise ValueError("randrange() needs a number above 0")
    return below(rng._next(), n)


@method_of(RngType)
def choice(rng: Any, seq: Any) -> Any:
    return seq[below(rng._next(), len(seq))]


@method_of(RngType)
def shuffle(rng: Any, seq: Any) -> None:
    for last in range(len(seq) - 1, 0, -1):
        other = rng.randrange(last + 1)
        seq[last], seq[other] = seq[other], seq[last]
