"""What can be read from a function without running it."""

import ast
import functools
import warnings
from collections.abc import Iterable
from contextlib import suppress
from types import CodeType, FunctionType

from sim.engine.jit.translate.syntax.reading import codes_in, definition_of

_CHANGING_METHODS = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "fill", "insert", "move_to_end", "pop"),
    *("popitem", "popleft", "remove", "reverse", "rotate", "setdefault", "sort", "subtract", "update"),
}
_CHANGING_FUNCTIONS = {"at", "copyto", "heappop", "heappush", "insort", "setattr", "shuffle"}


def own_values(function: FunctionType) -> dict[str, object]:
    """Its defaults and the variables of its closure, by name."""
    code = function.__code__
    parameters = reversed(code.co_varnames[: code.co_argcount])
    values = dict(zip(parameters, reversed(function.__defaults__ or ()), strict=False))
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            values[name] = cell.cell_contents
    return values | (function.__kwdefaults__ or {})


def is_compiled_as_written(code: CodeType, source: bytes) -> bool:
    return code in _codes_of(source)


@functools.lru_cache(maxsize=16)
def _codes_of(source: bytes) -> list[CodeType]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(codes_in(compile(source, "", "exec", dont_inherit=True)))
    except (SyntaxError, ValueError):
        return []


def changed_by(used: Iterable[FunctionType]) -> set[str]:
    """The variables and attributes that these functions may change, such as a cache or a counter."""
    functions = list(filter(None, map(definition_of, used)))
    changed: set[str] = set()
    aliases: list[tuple[str, str]] = []  # changing the first changes the second
    for function, node in ((each, node) for each in functions for node in ast.walk(each)):
        match node:
            case ast.Global(names) | ast.Nonlocal(names):
                changed.update(set(names) & _assigned_in(function))
            case ast.Attribute(ast.Name("self")) if function.name in ("__init__", "__post_init__"):
                pass  # this makes a new object
            case ast.Return(ast.expr() as value):
                aliases.append((f"{function.name}()", _name_of(value)))
            case ast.keyword("out", value):
                changed.add(_name_of(value))
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                changed.add(_name_of(node))
            case ast.Assign(targets, value):
                aliases += [(_name_of(target), _name_of(value)) for target in targets]
            case ast.NamedExpr(target, value) | ast.For(target, value):
                aliases.append((_name_of(target), _name_of(value)))
            case ast.Call(called, arguments, keywords):
                name = getattr(called, "attr", None) or getattr(called, "id", None)
                if isinstance(called, ast.Attribute) and name in _CHANGING_METHODS:
                    changed.add(_name_of(called.value))
                if arguments and name in _CHANGING_FUNCTIONS:
                    changed.add(_name_of(arguments[0]))
                aliases += [(keyword.arg or "", _name_of(keyword.value)) for keyword in keywords]
                callee_name = "__init__" if name and name[0].isupper() else name
                for callee in (each for each in functions if each.name == callee_name):
                    parameters = [each.arg for each in callee.args.args if each.arg not in ("self", "cls")]
                    aliases += zip(parameters, map(_name_of, arguments), strict=False)
    while more := {second for first, second in aliases if first and first in changed} - changed:
        changed |= more
    return changed - {""}


def _assigned_in(function: ast.FunctionDef) -> set[str]:
    names = (node for node in ast.walk(function) if isinstance(node, ast.Name))
    return {name.id for name in names if not isinstance(name.ctx, ast.Load)}


def _name_of(node: ast.expr) -> str:
    """Of the variable or attribute that holds the value, or a collection with the value in it."""
    match node:
        case ast.Subscript(holder) | ast.Call(ast.Attribute(holder, "get" | "setdefault" | "values")):
            return _name_of(holder)
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Call(called):
            return f"{_name_of(called)}()"
    return ""
