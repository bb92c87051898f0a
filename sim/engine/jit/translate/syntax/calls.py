"""Translates calls."""

import ast
import dataclasses
import heapq
import inspect
import itertools
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.engine.jit.translate.syntax import advice, constants, stand_ins, texts
from sim.engine.jit.translate.syntax.consumers import consumed
from sim.engine.jit.translate.syntax.snippets import Snippets, known, tuple_of
from sim.engine.jit.translate.typed.arithmetic import power, rounded
from sim.engine.jit.translate.typed.inference import Role
from sim.engine.jit.translate.typed.tuples import count_of, listed, sliceable, uniform
from sim.engine.jit.translate.untranslated import numba_knows

if TYPE_CHECKING:
    from sim.engine.jit.translate.syntax.rewriter import Rewriter

_CHANGING = {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse", "update", "add"}
_CHANGING |= {"discard", "setdefault", "popitem"}
_TAKING_ALL = {"extend", "update", "join", "union", "intersection", "difference"}  # of an iterable, at once


class Call:
    def __init__(self, rewriter: "Rewriter", node: ast.Call) -> None:
        self._rewriter, self._node, self._code = rewriter, node, Snippets(rewriter.scope, node)
        self._named = {word.arg: word.value for word in node.keywords}

    def translated(self) -> ast.expr:
        rewriter, node = self._rewriter, self._node
        if None in self._named:
            return rewriter.refuse(node, *advice.MANY_KEYWORDS)
        if isinstance(node.func, ast.Lambda) or getattr(node.func, "id", None) in rewriter.scope.functions:
            return self._to_translated(*rewriter.inner_function(node.func))
        if found := rewriter.constant(node.func):
            return self._to_known(found.held)
        if isinstance(node.func, ast.Attribute) and (instead := self._to_method(node.func)):
            return instead
        return self._with_arguments(rewriter.visit(node.func))

    def _as(self, text: str, **parts: Any) -> ast.expr:
        return self._rewriter.visit(self._code.expression(text, **parts))

    def _with_arguments(self, function: ast.expr, first: Any = ()) -> ast.Call:
        node, argument = self._node, self._rewriter.argument
        node.func, node.args = function, [*first, *map(argument, node.args)]
        for word in node.keywords:
            word.value = argument(word.value)
        return node

    def _is_iterator(self, node: ast.expr) -> bool:
        is_zip = isinstance(node, ast.Call) and self._rewriter.callee(node) is zip
        return is_zip or self._rewriter.is_lazy(node)

    def _take_lists(self) -> None:
        """For a function that uses up its iterables before it does anything else."""
        self._node.args = [
            self._code.expression("list(ITEMS)", ITEMS=each) if self._is_iterator(each) else each
            for each in self._node.args
        ]

    def _to_translated(self, name: str, spelled: inspect.Signature, captured: list[str]) -> ast.expr:
        """Defaults are filled in here. A parameter of an inner function has a longer name by now."""
        node, rewriter = self._node, self._rewriter
        longer = {parameter.rpartition("__")[0] or parameter: parameter for parameter in spelled.parameters}
        for word in node.keywords:
            word.arg = longer.get(word.arg or "", word.arg)
        if not any(isinstance(argument, ast.Starred) for argument in node.args):
            try:
                given = spelled.bind(*node.args, **{word.arg or "": None for word in node.keywords}).arguments
            except TypeError as error:
                cause = f"this call does not fit the function: {error}"
                return rewriter.refuse(node, cause, "Check its arguments")
            for parameter in spelled.parameters.values():
                if parameter.name not in given and parameter.default is not parameter.empty:
                    default = ast.keyword(parameter.name, known(parameter.default, node))
                    node.keywords.append(ast.copy_location(default, node))
        return self._with_arguments(rewriter.name(name, node), rewriter.names(captured, node))

    def _to_known(self, function: Any) -> ast.expr:
        rewriter, node = self._rewriter, self._node
        if inspect.ismethod(function) and rewriter.program.is_authors(function.__func__):
            node.args.insert(0, known(function.__self__, node))
            function = function.__func__
        if isinstance(function, Hashable):
            if instead := consumed(rewriter, function, node) or self._to_builtin(function):
                return instead
            if function in stand_ins.STAND_INS:
                self._take_lists()
                function = stand_ins.STAND_INS[function]
        if own := rewriter.program.translation_of(function):
            return self._to_translated(*own, [])
        if inspect.isclass(function) and (made := self._to_record(function)):
            return made
        if not numba_knows(function):
            self._take_lists()
            self._with_arguments(node.func)
            return rewriter.refuse_unknown(node.func, function)
        return self._with_arguments(rewriter.global_name(function, node))

    def _to_builtin(self, function: Any) -> ast.expr | None:
        rewriter, node = self._rewriter, self._node
        arguments, named = node.args, self._named
        starred = [argument.value for argument in arguments if isinstance(argument, ast.Starred)]
        if function is itertools.product and len(starred) == len(arguments) == 1:
            node.func, node.args = known(stand_ins.product, node), starred
            self._take_lists()
            return rewriter.visit(node)
        if function is itertools.product and "repeat" in named and not rewriter.constant(named["repeat"]):
            pools, times = tuple_of(arguments, node), named["repeat"]
            return self._as("PRODUCT(POOLS, TIMES)", PRODUCT=stand_ins.product, POOLS=pools, TIMES=times)
        if function is print:
            return texts.printed(rewriter, node)
        if starred:
            return None
        match arguments:
            case [value] if function is bool:
                return self._as("not not VALUE", VALUE=value)
            case [value] if function is str and not named:
                return texts.formatted(rewriter, "{!s}", [value], node)
            case [ast.Constant("inf" | "-inf" | "+inf" | "nan" as word)] if function is float:
                return ast.copy_location(ast.Constant(float(word)), node)
            case [number, *digits] if function is round and (digits or named):
                return self._as("ROUND(A, B)", ROUND=rounded, A=number, B=(digits or list(named.values()))[0])
            case [count, items] if function in (heapq.nlargest, heapq.nsmallest):
                text = "_count = max(COUNT, 0)\nreturn sorted(ITEMS, key=KEY, reverse=REVERSE)[:_count]"
                key, reverse = named.get("key", ast.Constant(None)), function is heapq.nlargest
                body = self._code.statements(text, COUNT=count, ITEMS=items, KEY=key, REVERSE=reverse)
                return rewriter.lifted(function.__name__, body, node, Role.MAKER)
            case [base, exponent] if function is pow:
                return self._as("POWER(A, B)", POWER=power, A=base, B=exponent)
            case [items, *_] if function is np.array and not isinstance(items, ast.List | ast.Tuple):
                node.args[0] = self._code.expression("LISTED(ITEMS)", LISTED=listed, ITEMS=items)
            case [first, second] if function is zip and getattr(named.get("strict"), "value", None) is True:
                return self._as("STRICTLY(A, B)", STRICTLY=stand_ins.strictly, A=first, B=second)
            case _ if function is zip and (not named or getattr(named.get("strict"), "value", None) is False):
                node.keywords = []
                node.args = [
                    self._code.expression("EACH(ITEMS)", EACH=uniform, ITEMS=each) for each in arguments
                ]
            case [_, *_] if function is itertools.chain:
                spread: list[ast.expr] = [ast.Starred(each, ast.Load()) for each in arguments]
                return rewriter.visit(ast.copy_location(ast.List(spread, ast.Load()), node))
        if rewriter.is_lazy(node) and function not in (zip, iter, enumerate):
            return rewriter.refuse(node, *advice.LOOSE_GENERATOR, is_certain=False)
        return None

    def _to_record(self, kind: type) -> ast.expr | None:
        """A dataclass is made as a named tuple, since compiled code changes no attribute."""
        is_named_tuple = issubclass(kind, tuple) and hasattr(kind, "_fields")
        if not is_named_tuple and (not dataclasses.is_dataclass(kind) or hasattr(kind, "__post_init__")):
            return None
        made: Any = kind if is_named_tuple else constants.record_class(kind)
        spelled = inspect.signature(kind)
        if tuple(spelled.parameters) != made._fields or {"__eq__", "__lt__"} & _own_methods(kind):
            return None
        name = self._rewriter.global_name(made, self._node).id
        return self._to_translated(name, spelled, [])

    def _to_method(self, method: ast.Attribute) -> ast.expr | None:
        rewriter, node, owner = self._rewriter, self._node, method.value
        if method.attr in _CHANGING and rewriter.refuses_change(owner):
            return node
        if method.attr in _TAKING_ALL:
            self._take_lists()
        match method.attr, node.args:
            case "sort", [] if node.keywords:
                ordered = self._code.expression("sorted(_list)")
                ordered.keywords = node.keywords  # type: ignore[attr-defined]
                body = self._code.statements("_list = LIST\n_list[:] = ORDERED", LIST=owner, ORDERED=ordered)
                return rewriter.lifted("sort", body, node)
            case "setdefault" | "get", [key, default]:
                node.args = [key, rewriter.item(default)]
            case "count", [wanted]:
                return self._as("COUNT(ITEMS, WANTED)", COUNT=count_of, ITEMS=owner, WANTED=wanted)
            case "index", [_]:
                method.value = self._code.expression("AS_SEQUENCE(ITEMS)", AS_SEQUENCE=sliceable, ITEMS=owner)
            case "most_common", _:
                node.func, node.args = known(stand_ins.most_common, node), [owner, *node.args]
                return rewriter.visit(node)
        return None


def _own_methods(kind: type) -> set[str]:
    """Without those that `dataclass` writes, which have no file."""
    methods = {name: inspect.unwrap(each) for name, each in vars(kind).items() if inspect.isfunction(each)}
    return {name for name, each in methods.items() if not each.__code__.co_filename.startswith("<")}
