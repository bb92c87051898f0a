"""Works out the types in one translated function, and finds all that stops it rather than the first.

numba fixes what a list holds where it is made, and would then cut a float that is put into a list of
whole numbers. Here a container takes a type that fits everything which the function puts into it.
"""

import enum
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from numba import types

from sim.engine.jit.numba_internals import UNDEFINED, TypingError, definitions_of, ir, typeinfer
from sim.engine.jit.translate.typed.closures import compiled_for
from sim.engine.jit.translate.typed.kinds import (
    COUNTER,
    DEFAULT_DICT,
    EMPTY_LIST,
    LOOSE_SET,
    NOTHING,
    TYPING,
    MisuseError,
    TableType,
    are_like_containers,
    common_type,
    is_dict,
    is_set,
    item_types,
)
from sim.engine.jit.translate.typed.sets import IN_PLACE
from sim.engine.jit.translate.typed.tuples import uniform

_MOST_ROUNDS = 50  # a type may grow for ever, as in `nest = (nest, 1)`


class Role(enum.Enum):
    AUTHORS = enum.auto()  # a function that the author wrote
    LOOP = enum.auto()  # made from a generator
    MAKER = enum.auto()  # a loop that returns a new container


@dataclass
class Facts:
    """What is kept with a translated function."""

    role: Role
    guesses: list[Any] = field(default_factory=list)  # the signatures by which its own callees called it
    returns: dict[Any, Any] = field(default_factory=dict)  # by the arguments' types, where a guess was wrong

    def learn_from(self, dispatcher: Any) -> bool:
        """Whether a guess was wrong, so that everything must be compiled again."""
        guesses, self.guesses = self.guesses, []
        results = [(guess, dispatcher.overloads.get(guess.args)) for guess in guesses]
        wrong = {
            guess.args: result.signature.return_type
            for guess, result in results
            if result and result.signature.return_type != guess.return_type
        }
        self.returns |= wrong
        return bool(wrong)


class ClashError(TypingError):
    def __init__(self, name: str, first: Any, second: Any, place: ir.Loc) -> None:
        super().__init__(name)
        self.name, self.kinds, self.place = name, (first, second), place


def is_translated(kind: Any) -> bool:
    return isinstance(kind, types.Dispatcher) and hasattr(kind.dispatcher.py_func, "facts")


class _Rule:
    """A constraint, as numba calls it: something that is run until no type changes."""

    def __init__(self, apply: Callable[..., None], place: ir.Loc, *arguments: Any) -> None:
        self._apply, self.loc, self._arguments = apply, place, arguments

    def __call__(self, inferer: Any) -> None:
        self._apply(*self._arguments)


class Inferer(typeinfer.TypeInferer):
    def __init__(self, function: ir.FunctionIR, warnings: Any) -> None:
        super().__init__(TYPING, function, warnings)

    def type_of(self, variable: Any) -> Any:
        return self.typevars[getattr(variable, "name", variable)].type

    def failures(self) -> list[tuple[Any, Any]]:
        """Apply the constraints until nothing changes. Those that still fail come with their errors."""
        for _ in range(_MOST_ROUNDS):
            before, failed = self.get_state_token(), []
            for constraint in self.constraints.constraints:
                MisuseError.latest = None
                try:
                    constraint(self)
                except MemoryError:
                    raise
                except Exception as error:
                    if MisuseError.latest and not hasattr(error, "refusals"):
                        error.__cause__ = MisuseError.latest  # numba raises this error again in later rounds
                    is_misuse = isinstance(error.__cause__, MisuseError)
                    failed.append((constraint, error.__cause__ if is_misuse else error))
            if self.get_state_token() == before:
                return failed
        cause = "compiled code cannot tell what kinds of value this function uses"
        raise TypingError(cause, loc=self.func_ir.loc)

    def add_type(self, var: str, tp: Any, loc: ir.Loc, unless_locked: bool = False) -> None:
        known = self.typevars[var]
        if not known.locked and known.type not in (None, UNDEFINED) and common_type(known.type, tp) is None:
            raise ClashError(var, known.type, tp, loc)
        super().add_type(var, tp, loc, unless_locked)

    def copy_type(self, src_var: str, dest_var: str, loc: ir.Loc) -> None:
        source = self.type_of(src_var)
        if source is None:
            return
        # Where two branches meet, the line to blame is the one that set the value.
        is_meeting = getattr(self._definition(dest_var), "op", "") == "phi"
        self.add_type(dest_var, source, self.typevars[src_var].define_loc if is_meeting else loc)
        if are_like_containers(source, self.type_of(dest_var)):  # two names for one list
            self.add_type(src_var, self.type_of(dest_var), loc, unless_locked=True)

    def propagate_refined_type(self, updated_var: str, updated_type: Any) -> None:
        """`copy_type` does this for assignments, and only for containers."""
        if isinstance(self.refine_map.get(updated_var), typeinfer.GetAttrConstraint):
            super().propagate_refined_type(updated_var, updated_type)

    def resolve_call(self, fnty: Any, pos_args: Any, kw_args: Any) -> Any:
        if is_translated(fnty):
            if any(isinstance(kind, types.IteratorType) for kind in (*pos_args, *kw_args.values())):
                cause = "what `zip`, `enumerate` or `iter` gives can only be used where it is made"
                raise MisuseError(cause, "Put `list(...)` around it")
            spelled, folded = fnty.dispatcher.fold_argument_types(pos_args, kw_args)
            return compiled_for(fnty.dispatcher, folded).signature.replace(pysig=spelled)
        if isinstance(fnty, types.RecursiveCall):
            pos_args = tuple(map(types.unliteral, pos_args))
            kw_args = {name: types.unliteral(kind) for name, kind in kw_args.items()}
            signature = super().resolve_call(fnty, pos_args, kw_args)
            callee = fnty.dispatcher_type.dispatcher.py_func
            if callee is not self.func_id.func:
                callee.facts.guesses.append(signature)
            return signature
        if isinstance(fnty, types.BoundFunction) and fnty.typing_key == "list.append" and pos_args:
            item = common_type(fnty.this.dtype, types.unliteral(pos_args[0]))
            pos_args = pos_args if item is None else (item,)
        return super().resolve_call(fnty, pos_args, kw_args)

    def return_types_from_partial(self) -> Any:
        """What a function that is still being typed will return, as far as can be told."""
        arguments = tuple(self.type_of(name) for name in self.arg_names.values())
        known = self.func_id.func.facts.returns.get(arguments)
        return super().return_types_from_partial() if known is None else known

    def build_constraint(self) -> None:
        super().build_constraint()
        returned = [variable.name for variable in self._get_return_vars()]
        for block in self.blocks.values():
            if isinstance(end := block.terminator, ir.Return):
                self.constraints.append(_Rule(self._return_alike, end.loc, end.value, returned))

    def constrain_statement(self, inst: ir.Stmt) -> None:
        if isinstance(inst, ir.SetItem | ir.StaticSetItem):
            index = inst.index if isinstance(inst, ir.SetItem) else inst.index_var
            self.constraints.append(_Rule(self._put, inst.loc, inst.target, index, inst.value, inst.loc))
        elif isinstance(inst, ir.Assign) and isinstance(inst.value, ir.Expr):
            self.constraints.append(_Rule(self._change, inst.loc, inst.value))
            self.constraints.append(_Rule(self._widen_holder, inst.loc, inst.target, inst.value))
        super().constrain_statement(inst)

    def _return_alike(self, value: ir.Var, others: list[str]) -> None:
        """The clash of two returns is then found at one of their lines, and `return []` gets a type."""
        for other in others[: others.index(value.name)]:
            own, theirs = self.type_of(value), self.type_of(other)
            if own is None or theirs is None:
                continue
            if (common := common_type(own, theirs)) is None:
                raise ClashError("return", theirs, own, value.loc)
            if are_like_containers(own, theirs):
                for name in (value.name, other):
                    self.add_type(name, common, value.loc)

    def _widen(self, container: ir.Var, wanted: Any, place: ir.Loc) -> None:
        if common_type(self.type_of(container), wanted) is None:
            raise ClashError("item", self.type_of(container), wanted, place)
        self.add_type(container.name, wanted, place, unless_locked=True)

    def _put(self, container: ir.Var, index: ir.Var, value: ir.Var, place: ir.Loc) -> None:
        kind, key, item = (self.type_of(variable) for variable in (container, index, value))
        if key is None or item is None:
            return
        key, item = types.unliteral(key), types.unliteral(item)
        kind = kind.type if isinstance(kind, types.Optional) else kind
        if isinstance(kind, TableType):
            self._widen(container, TableType(kind.kind, key, item), place)
        elif isinstance(kind, types.List) and isinstance(key, types.Integer):
            self._widen(container, types.List(item), place)
        elif isinstance(kind, types.List) and _item_of(item) is not NOTHING:  # into a slice
            self._widen(container, types.List(_item_of(item)), place)

    def _definition(self, variable: Any) -> Any:
        definitions = definitions_of(self.func_ir, getattr(variable, "name", variable))
        return definitions[0] if len(definitions) == 1 else None

    def _widen_holder(self, result: ir.Var, expression: ir.Expr) -> None:
        """`groups[key].append(item)` widens a list, and so also the dict that holds it."""
        kind = self.type_of(result)
        if not isinstance(kind, types.List | TableType):
            return
        callee = self._definition(expression.func) if expression.op == "call" else None
        if getattr(callee, "value", None) is uniform:
            if are_like_containers(kind, self.type_of(expression.args[0])):
                self._widen(expression.args[0], kind, expression.loc)
        elif expression.op in ("getitem", "static_getitem") or getattr(callee, "attr", "") == "setdefault":
            holder = (callee or expression).value
            outer = self.type_of(holder)
            if is_dict(outer) and are_like_containers(outer.value_type, kind):
                self._widen(holder, TableType(outer.kind, NOTHING, kind), expression.loc)
            elif isinstance(outer, types.List) and outer.dtype == EMPTY_LIST and kind.dtype != EMPTY_LIST:
                self._widen(holder, types.List(kind), expression.loc)

    def _change(self, expression: ir.Expr) -> None:
        """Widen a container that this expression puts something into."""
        if expression.op == "inplace_binop":
            name = "update" if expression.fn in IN_PLACE else "extend"
            self._call_method(expression.lhs, name, [expression.rhs], expression.loc)
        elif expression.op in ("getitem", "static_getitem"):
            index = expression.index if expression.op == "getitem" else expression.index_var
            if index is not None:
                self._call_method(expression.value, "__getitem__", [index], expression.loc)
        elif expression.op == "call" and hasattr(found := self._definition(expression.func), "attr"):
            self._call_method(found.value, found.attr, expression.args, expression.loc)

    def _call_method(self, container: ir.Var, name: str, arguments: list[ir.Var], place: ir.Loc) -> None:
        kind, given = self.type_of(container), [self.type_of(argument) for argument in arguments]
        if None not in given and isinstance(kind, TableType | types.List):
            wanted = _after_call(kind, name, [types.unliteral(each) for each in given])
            if wanted is not None:
                self._widen(container, wanted, place)


def _after_call(kind: Any, name: str, given: list[Any]) -> Any:
    """A type that holds what the method puts in, or None if it puts in nothing."""
    match name, given:
        case ("append", [item]) | ("insert", [_, item]) if isinstance(kind, types.List):
            return types.List(item)
        case "extend", [items] if isinstance(kind, types.List) and _item_of(items) is not NOTHING:
            return types.List(_item_of(items))
        case "add", [item] if is_set(kind):
            return TableType(kind.kind, item)
        case "discard" | "remove", [_] if is_set(kind):
            return kind.loosened()
        case "update", [items] if is_set(kind):
            return TableType(LOOSE_SET, _item_of(items))
        case "update", [other] if is_dict(kind) and is_dict(other):
            return TableType(kind.kind, other.key_type, other.value_type)
        case "update", [items] if is_dict(kind) and kind.kind == COUNTER:
            return TableType(COUNTER, _item_of(items), types.int64)
        case "setdefault", [key, value] if is_dict(kind):
            return TableType(kind.kind, key, value)
        case "__getitem__", [key] if is_dict(kind) and kind.kind == DEFAULT_DICT:
            return TableType(DEFAULT_DICT, key, kind.value_type)
    return None


def _item_of(items: Any) -> Any:
    if isinstance(items, TableType):
        return items.key_type
    if isinstance(items, types.BaseTuple):
        return common_type(NOTHING, *item_types(items))
    return items.iterator_type.yield_type if isinstance(items, types.IterableType) else NOTHING
