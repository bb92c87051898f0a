"""Puts what stopped the typing of a function into its author's terms."""

import difflib
import operator
import re
from collections.abc import Iterator
from typing import Any

from numba import types

from sim.engine.jit.numba_internals import OPERATORS_TO_BUILTINS, NotDefinedError, TypingError, ir, typeinfer
from sim.engine.jit.rngs import RngType
from sim.engine.jit.sequences import SequenceType
from sim.engine.jit.states import StateType
from sim.engine.jit.translate.refusals import Refusal
from sim.engine.jit.translate.typed.closures import ClosureType
from sim.engine.jit.translate.typed.inference import ClashError, Inferer
from sim.engine.jit.translate.typed.kinds import NOTHING, TRUTH, MisuseError, TableType, is_set, item_types
from sim.engine.jit.views import ViewType

_SIMPLER = "Write it with loops, numbers, tuples, lists and dicts"
_ONE_KIND = "Give both sides one kind, for instance with `list(...)` or `tuple(...)`"
# For one value, and for several.
_WORDS: list[tuple[Any, str, str]] = [
    (types.Boolean, "True or False", "truth values"),
    (types.Integer, "a whole number", "whole numbers"),
    (types.Float, "a float", "floats"),
    (types.NoneType, "None", "None"),
    (types.UnicodeType, "a string", "strings"),
    (types.Array, "a NumPy array", "NumPy arrays"),
    (types.RangeType, "a range", "ranges"),
    (types.SliceType, "a slice", "slices"),
    (types.EnumMember, "a member of an Enum", "members of an Enum"),
    (types.List | types.LiteralList, "a list", "lists"),
    (SequenceType | types.BaseTuple, "a tuple", "tuples"),
    (ViewType, "a view", "views"),
    (StateType, "a state", "states"),
    (RngType, "`rng`", "generators"),
    (types.Callable, "a function", "functions"),
    (types.IteratorType, "an iterator", "iterators"),
    (object, "a value of another kind", "other values"),
]
# What the author wrote, where the translation calls a function of its own.
_WRITTEN_AS = {
    "power": "**",
    "truth": "bool",
    "is_in": "in",
    "lt": "<",
    "gt": ">",
    "equal": "==",
    "unequal": "!=",
    "count_of": "count",
    "in_order": "sorted",
    "pairs_of": "dict",
    "rounded": "round",
    "lost_in_adding": "sum",
    "any_order": "for",
    "getiter": "for",
    "uniform": "for",
    "sliceable": "[...]",
    "listed": "array",
    "as_tuple": "tuple",
    "new_set_for": "set",
    "make_text": "print",
    "delitem": "del",
    "getitem": "[...]",
}
_REWRITES = {
    **dict.fromkeys(("+", "==", "!="), _ONE_KIND),
    "%": "To put values into a string, use an f-string",
    "[...]": "An index must be a whole number, and the items of a tuple must be of one kind if it varies",
    "for": "Go through a tuple, a list, a range or a dict whose items are of one kind",
    "array": "Put `list(...)` around what goes into the array",
    "bool": "Compare it with something, as in `x is not None`",
    "choice": "Call `rng.choice` with a list or a tuple",
    "sample": "Shuffle a list with `rng.shuffle`, and take a slice of it",
}


class RefusedError(TypingError):
    def __init__(self, refusals: list[Refusal]) -> None:
        super().__init__("refused")
        self.refusals = refusals


def held_types(kind: Any) -> list[Any]:
    if isinstance(kind, TableType):
        return [kind.key_type] if is_set(kind) else [kind.key_type, kind.value_type]
    return item_types(kind) if isinstance(kind, types.List | types.BaseTuple | SequenceType) else []


def described(kind: Any, several: bool = False) -> str:
    kind = types.unliteral(kind)
    if kind == TRUTH:
        return "something that is True or False in one case and of another kind in the other"
    if isinstance(kind, types.Optional):
        return f"{described(kind.type, several)} or None"
    if isinstance(kind, types.BaseNamedTuple):
        name = kind.instance_class.__name__
        return f"`{name}` values" if several else f"a `{name}`"
    if isinstance(kind, TableType):
        name = "set" if is_set(kind) else kind.kind
        words, held = f"{name}s" if several else f"a {name}", held_types(kind)[-1:]
    else:
        words = next(many if several else one for known, one, many in _WORDS if isinstance(kind, known))
        held = held_types(kind)
    items = dict.fromkeys(described(each, True) for each in held if each not in (NOTHING, types.undefined))
    return f"{words} of {' and '.join(items)}" if items else words


def name_of(function: Any) -> str:
    key = function.dispatcher.py_func if isinstance(function, types.Dispatcher) else function
    key = getattr(key, "typing_key", key)
    if key in OPERATORS_TO_BUILTINS and key is not operator.getitem:
        return OPERATORS_TO_BUILTINS[key]
    key = key[-1] if isinstance(key, tuple) else key
    name = key if isinstance(key, str) else getattr(key, "__name__", "this call")
    return _as_written(name.rpartition(".")[2])


def _as_written(name: str) -> str:
    """Without the numbers that the translation and numba add to a name."""
    return re.sub(r"(__\d+)?(\.\d+)*$", "", name)


def _at(place: ir.Loc, cause: str, rewrite: str) -> Refusal:
    return Refusal(place.filename, place.line, cause, rewrite)


def refusals(inferer: Inferer, failures: list[tuple[Any, Exception]]) -> list[Refusal]:
    """The first on each line, since the others may follow from it."""
    found: dict[tuple[str, int], Refusal] = {}
    for constraint, error in failures:
        for refusal in _explained(inferer, constraint, error):
            found.setdefault((refusal.file, refusal.line), refusal)
    return list(found.values()) or list(_undecided(inferer))


def _explained(inferer: Inferer, constraint: Any, error: Exception) -> list[Refusal]:
    place = constraint.loc
    match error, constraint:
        case RefusedError(), _:
            # A fault in a stand-in for one of Python's functions is one of the line that calls it.
            inner = [refusal for refusal in error.refusals if not refusal.file.startswith("<")]
            return inner or [_at(place, *error.refusals[0][2:])]
        case MisuseError(), _:
            return [_at(place, error.cause, error.rewrite)]
        case ClashError(), _:
            return [_at(error.place, *_clash(error))]
        case _, typeinfer.GetAttrConstraint():
            return [_at(place, *_no_attribute(inferer.type_of(constraint.value), constraint.attr))]
        case _, typeinfer.CallConstraint():
            return _bad_call(inferer, constraint)
        case _, typeinfer.StaticGetItemConstraint(fallback=call) if call:
            return _bad_call(inferer, call)
        case _, typeinfer.SetItemConstraint() | typeinfer.StaticSetItemConstraint():
            target = described(inferer.type_of(constraint.target))
            value = described(inferer.type_of(constraint.value))
            rewrite = "Use a list or a dict whose items are of one kind, and a whole number as a list's index"
            return [_at(place, f"{value} cannot be put into {target} like this", rewrite)]
        case _, typeinfer.ExhaustIterConstraint():
            unpacked = described(inferer.type_of(constraint.iterator))
            cause = f"{unpacked} does not unpack into {constraint.count} names"
            return [_at(place, cause, "Write one name for each item")]
    return [_at(place, "compiled code cannot do what this line does", _SIMPLER)]


def _clash(error: ClashError) -> tuple[str, str]:
    first, second = map(described, error.kinds)
    name = _as_written(error.name)
    if name == "return":
        cause = f"this returns {second}, but another line returns {first}"
        return cause, "Return one kind of value everywhere"
    if name == "item":
        return f"this would mix {first} with {second}", "Keep the items, and a dict's keys, of one kind"
    if name.isidentifier() and not name.startswith("_"):
        cause = f"`{name}` is {first} in one place, and {second} in another"
        return cause, "Give it one kind of value, or use two names"
    return f"this is {first} in one case, and {second} in another", "Give both cases one kind of value"


def _no_attribute(kind: Any, name: str) -> tuple[str, str]:
    inner = kind.type if isinstance(kind, types.Optional) else kind
    known = list(inner.fields) if isinstance(inner, ViewType | types.BaseNamedTuple) else []
    if isinstance(inner, RngType):
        return f"`rng` has no `.{name}`", "Use its `random`, `randrange`, `choice` or `shuffle`"
    if isinstance(inner, ViewType) and name == "as_dict":
        return "in compiled code, a view has no `.as_dict`", "Read its fields, or remove `compiled=True`"
    if near := difflib.get_close_matches(name, known, n=1):
        return f"{described(kind)} has no `.{name}`", f"Did you mean `.{near[0]}`?"
    if isinstance(inner, ViewType):
        return f"a view has no `.{name}`", f"Its fields are {', '.join(known)}"
    cause = f"in compiled code, {described(kind)} has no `.{name}`"
    if known:
        return cause, "If that is a method or a property, make it a function"
    return cause, "Check the name, or write a loop instead"


def _bad_call(inferer: Inferer, call: Any) -> list[Refusal]:
    given = [inferer.type_of(each) for each in (*call.args, *dict(call.kws).values())]
    is_operator = isinstance(call, typeinfer.IntrinsicCallConstraint)
    function = call.func if is_operator else inferer.type_of(call.func)
    if function is None or None in given:  # an earlier line failed to make it
        return []
    for kind in given:
        if isinstance(kind, ClosureType) and kind.failures and isinstance(kind.failures[-1], RefusedError):
            return kind.failures[-1].refusals
    if isinstance(function, types.Type) and not isinstance(function, types.Callable):
        return [_at(call.loc, f"{described(function)} cannot be called", "Remove the brackets")]
    name = name_of(function)
    name = _WRITTEN_AS.get(name, name)
    values = " and ".join(map(described, given)) or "nothing"
    cause = f"in compiled code, `{name}` does not work on {values}"
    return [_at(call.loc, cause, _REWRITES.get(name, _SIMPLER))]


def _undecided(inferer: Inferer) -> Iterator[Refusal]:
    for block in inferer.blocks.values():
        for assignment in block.find_insts(ir.Assign):
            kind = inferer.type_of(assignment.target)
            if getattr(assignment.value, "op", "") != "build_list":
                continue
            if kind is not None and not kind.is_precise():
                cause = "compiled code cannot tell what this empty list will hold"
                yield _at(assignment.loc, cause, "Append to it in this function, or use a comprehension")
            elif kind is None and None not in (items := list(map(inferer.type_of, assignment.value.items))):
                mixed = " and ".join(dict.fromkeys(described(each, True) for each in items))
                yield _at(assignment.loc, f"this list mixes {mixed}", "Make it a tuple")


def shared_container(place: ir.Loc, source: Any, target: Any) -> Refusal:
    if is_set(source) and source.key_type == target.key_type:
        cause = (
            "compiled code can take items out of a set, or merge into it, only in the function that made it"
        )
        return _at(place, cause, "Work on a `.copy()` of it")
    cause = f"this is {described(source)}, but it later has to be {described(target)}"
    return _at(place, cause, "Fill it with the right kind from the start, such as 0.0 in place of 0")


def unexplained(error: Exception, function: Any) -> Refusal:
    code, place = function.__code__, getattr(error, "loc", None)
    line = place.line if place and place.filename == code.co_filename else code.co_firstlineno
    if isinstance(error, NotDefinedError):
        cause = f"`{_as_written(vars(error)['name'])}` is used above the first line that gives it a value"
        return Refusal(code.co_filename, line, cause, "Give it a value at the start of the function")
    if "runaway recursion" in str(error):
        rewrite = "Add a case in which it returns without calling itself, and put that first"
        return Refusal(code.co_filename, line, "this function always calls itself", rewrite)
    return Refusal(code.co_filename, line, "compiled code cannot do what this line does", _SIMPLER)
