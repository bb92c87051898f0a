"""`State` in compiled code: a record on the heap, freed with the last state or view that refers to it."""

import functools
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import (
    intrinsic,
    make_attribute_wrapper,
    overload,
    overload_attribute,
    overload_method,
    register_model,
)

from sim.engine import bits
from sim.engine.game import Game
from sim.engine.jit.intrinsics import Typed
from sim.engine.jit.machine_code import LEAN, Implementation, chooser, method_of
from sim.engine.jit.numba_internals import cgutils
from sim.engine.jit.sequences import OWNER, PointingModel
from sim.engine.jit.views import ViewType
from sim.engine.model import GAME_OVER, KEYS, State, sample_state
from sim.errors import AleaError

_INLINED = {"forceinline": True, "boundscheck": False, "no_cfunc_wrapper": True}
_BORROWING: dict[str, Any] = {"jit_options": {**_INLINED, **LEAN}, "strict": False}
_ALLOCATING: dict[str, Any] = {"jit_options": {**_INLINED, "_nrt": True}, "strict": False}


class StateType(types.Type):
    def __init__(self, game: Game) -> None:
        self.game = game
        self.record, self.rules = numba.from_dtype(game.state_dtype), numba.from_dtype(game.rules_dtype)
        super().__init__(f"state of {game.name}")


@register_model(StateType)
class _StateModel(PointingModel):
    def __init__(self, manager: Any, kind: StateType) -> None:
        members = [("record", kind.record), ("rules", kind.rules), ("origin", types.int64), ("owner", OWNER)]
        super().__init__(manager, kind, members)


for _member in ("record", "rules", "origin"):
    make_attribute_wrapper(StateType, _member, f"_{_member}")


def _heap_copy(context: Any, builder: Any, source: Any, copied: int, record: Any) -> tuple[Any, Any]:
    """The owner of a new `record`, and the record: `copied` bytes from `source`, then zeros."""
    constant = functools.partial(context.get_constant, types.intp)
    owner = context.nrt.meminfo_alloc(builder, constant(record.size))
    memory = context.nrt.meminfo_data(builder, owner)
    cgutils.raw_memcpy(builder, memory, builder.bitcast(source, cgutils.voidptr_t), constant(copied), 1)
    cgutils.memset(builder, builder.gep(memory, [constant(copied)]), constant(record.size - copied), 0)
    return owner, builder.bitcast(memory, context.get_value_type(record))


@intrinsic
def _around_row(_: Any, view_type: Any, origin: Any) -> Typed:
    kind = StateType(view_type.game)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        view = cgutils.create_struct_proxy(view_type)(context, builder, value=args[0])
        state = cgutils.create_struct_proxy(kind)(context, builder)
        state.owner, state.record = _heap_copy(context, builder, view.row, view_type.row.size, kind.record)
        state.rules, state.origin = view.rules, args[1]
        return state._getvalue()

    return kind(view_type, types.int64), emit


@intrinsic
def _copy_of(_: Any, kind: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        state = cgutils.create_struct_proxy(kind)(context, builder, value=args[0])
        state.owner, state.record = _heap_copy(context, builder, state.record, kind.record.size, kind.record)
        return state._getvalue()

    return kind(kind), emit


def _viewer(owned: bool) -> Any:
    @intrinsic
    def view_of(_: Any, kind: Any) -> Typed:
        view_type = ViewType(kind.game, owned)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            state = cgutils.create_struct_proxy(kind)(context, builder, value=args[0])
            view, row = cgutils.create_struct_proxy(view_type)(context, builder), view_type.row
            view.rules = state.rules
            if owned:
                view.owner, view.row = _heap_copy(context, builder, state.record, row.size, row)
            else:
                view.row = builder.bitcast(state.record, context.get_value_type(row))
            return view._getvalue()

        return view_type(kind), emit

    return view_of


_own_view_of, _lent_view_of = _viewer(owned=True), _viewer(owned=False)


@overload(sample_state, **_ALLOCATING)
def _sample_state(view: Any, rng: Any) -> Implementation:
    if not isinstance(view, ViewType):
        return None
    imagine = view.game.imagine

    def sample(view: Any, rng: Any) -> Any:
        key = rng.randrange(KEYS)
        state = _around_row(view, view._row.seat)
        imagine(state._record, state._rules, key)
        return state

    return sample


for _name in ("legal", "seat", "over", "round", "scores", "wins"):
    overload_attribute(StateType, _name, **_BORROWING)(chooser(vars(State)[_name].fget))
for _name in ("apply", "finish_round", "finish_game", "_choice"):
    method_of(StateType, _BORROWING)(vars(State)[_name])


@method_of(StateType, _ALLOCATING)
def copy(state: Any) -> Any:
    return _copy_of(state)


@method_of(StateType, _ALLOCATING)
def mover_view(state: Any) -> Any:
    if not state._record.legal:
        raise AleaError(GAME_OVER)
    return _own_view_of(state)


@method_of(StateType, _BORROWING)
def _lent_view(state: Any) -> Any:
    """Needs no copy: a policy can hand back only a move, and the state rests meanwhile."""
    return _lent_view_of(state)


@overload_method(StateType, "_checked", **_BORROWING)
def _checked(state: Any, move: Any) -> Implementation:
    is_integer = isinstance(move.type if isinstance(move, types.Optional) else move, types.Integer)

    def checked(state: Any, move: Any) -> int:
        if not state._record.legal:
            raise AleaError(GAME_OVER)
        number: Any = np.int64(move + 0) if is_integer else -1
        if np.uint64(number) > 62 or not bits.has(state._record.legal, number):
            raise AleaError("That is not a legal move in this state. Pick one of state.legal.")
        return number

    return checked


@overload_method(StateType, "_step", **_BORROWING)
def _step(state: Any, move: Any) -> Implementation:
    apply = state.game.apply
    return lambda state, move: apply(state._record, state._rules, move)


@overload_method(StateType, "_round", **_BORROWING)
def _round(state: Any) -> Implementation:
    rounds = state.game.rounds
    return lambda state: rounds(state._record)


@overload_method(StateType, "_score", **_BORROWING)
def _score(state: Any, seat: Any) -> Implementation:
    score = state.game.score
    return lambda state, seat: score(state._record, seat) + 0 if seat < state._record.seats else 0


@overload_method(StateType, "_winners", **_BORROWING)
def _winners(state: Any) -> Implementation:
    winners = state.game.winners
    return lambda state: winners(state._record, state._rules)
