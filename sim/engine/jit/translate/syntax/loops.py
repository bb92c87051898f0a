"""Fuses a generator, and whatever it draws from, into plain loops. They run in the order that it would."""

import ast
import itertools
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.engine.jit.translate.syntax.snippets import Snippets
from sim.engine.jit.translate.typed.sets import any_order
from sim.engine.jit.translate.typed.tuples import uniform

if TYPE_CHECKING:
    from sim.engine.jit.translate.syntax.rewriter import Rewriter


class Loop(NamedTuple):
    setup: list[ast.stmt]  # what Python does when it makes the generator
    outermost: ast.For
    source: ast.expr  # the variable that the outermost loop goes through


class Fuser:
    """Without `keeps_order`, the loops may go through a set in any order. `can_break` lets the body do so."""

    def __init__(self, rewriter: "Rewriter", keeps_order: bool = True, can_break: bool = False) -> None:
        self._rewriter, self._keeps_order, self._can_break = rewriter, keeps_order, can_break

    def loop(self, source: ast.expr, target: ast.expr, body: list[ast.stmt]) -> Loop:
        """`for target in source: body`."""
        code = Snippets(self._rewriter.scope, source)
        if isinstance(source, ast.GeneratorExp):
            body = code.statements("TARGET = ITEM\nBODY", TARGET=target, ITEM=source.elt, BODY=body)
            return self._clauses(source.generators, body, code)
        if isinstance(source, ast.Call) and (fused := self._call(source, target, body, code)):
            return fused
        setup = code.statements("_source = SOURCE", SOURCE=source)
        each = uniform if self._keeps_order else any_order
        (loop,) = code.statements("for TARGET in EACH(_source):\n BODY", TARGET=target, EACH=each, BODY=body)
        assert isinstance(loop, ast.For)
        loop.is_fused = True  # type: ignore[attr-defined]
        return Loop(setup, loop, code.expression("_source"))

    def _clauses(self, clauses: list[ast.comprehension], body: list[ast.stmt], code: Snippets) -> Loop:
        first, *rest = clauses
        if rest:
            body = self._nested(self._clauses(rest, body, code), code)
        for condition in reversed(first.ifs):
            body = code.statements("if CONDITION:\n BODY", CONDITION=condition, BODY=body)
        return self.loop(first.iter, first.target, body)

    def _nested(self, inner: Loop, code: Snippets) -> list[ast.stmt]:
        if not self._can_break:
            return [*inner.setup, inner.outermost]
        inner.outermost.orelse = code.statements("continue")
        return [*inner.setup, inner.outermost, *code.statements("break")]

    def _call(self, call: ast.Call, target: ast.expr, body: list[ast.stmt], code: Snippets) -> Loop | None:
        function, named = self._rewriter.callee(call), {word.arg: word.value for word in call.keywords}
        if any(isinstance(argument, ast.Starred) for argument in call.args):
            return None
        parts: dict[str, Any] = {"TARGET": target, "BODY": body}

        def over(source: ast.expr, text: str, setup: Any = (), **more: Any) -> Loop:
            inner = self.loop(source, code.target("_item"), code.statements(text, **parts, **more))
            return inner._replace(setup=[*setup, *inner.setup])

        match call.args:
            case [source] if function is iter:
                return self.loop(source, target, body)
            case [applied, source] if function is map:
                setup, result = applied_to(self._rewriter, applied, code)
                return over(source, "RESULT\nTARGET = _result\nBODY", setup, RESULT=result)
            case [ast.Constant(None), source] if function is filter:
                return over(source, "if _item:\n TARGET = _item\n BODY")
            case [applied, source] if function is filter:
                setup, result = applied_to(self._rewriter, applied, code)
                return over(source, "RESULT\nif _result:\n TARGET = _item\n BODY", setup, RESULT=result)
            case [source, *start] if function is enumerate and self._keeps_order:
                counted = over(source, "_index += 1\nTARGET = _index - 1, _item\nBODY")
                first = start[0] if start else named.get("start", 0)
                return counted._replace(setup=counted.setup + code.statements("_index = FIRST", FIRST=first))
            case [source] if function == itertools.chain.from_iterable:
                inner = self._nested(self.loop(code.expression("_item"), target, body), code)
                return self.loop(source, code.target("_item"), inner)
            case [_, *_] if function is itertools.product:
                repeat = self._rewriter.constant(named["repeat"]) if named else None
                if not named or (repeat and type(repeat.held) is int and repeat.held > 0):
                    return self._product(call.args, repeat.held if repeat else 1, target, body, code)
        return None

    def _product(
        self, pools: list[ast.expr], repeat: int, target: ast.expr, body: list[ast.stmt], code: Snippets
    ) -> Loop:
        setup = []
        for index, pool in enumerate(pools):
            is_range = isinstance(pool, ast.Call) and self._rewriter.callee(pool) is range
            setup += code.statements(f"_pool{index} = {'POOL' if is_range else 'tuple(POOL)'}", POOL=pool)
        places = range(len(pools) * repeat)
        items = "".join(f"_item{place}, " for place in places)
        clauses = " ".join(f"for _item{place} in _pool{place % len(pools)}" for place in places)
        inner = self.loop(code.expression(f"(({items}) {clauses})"), target, body)
        return inner._replace(setup=setup + inner.setup)


def applied_to(
    rewriter: "Rewriter", function: ast.expr, code: Snippets
) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """Statements that evaluate a function such as a `key`, and those that do `_result = function(_item)`."""
    maker = rewriter.callee(function) if isinstance(function, ast.Call) else None
    match function:
        case ast.Lambda(ast.arguments([], [ast.arg(name)], None, [], [], None, []), body):
            parameter = ast.copy_location(ast.Name(name, ast.Store()), function)
            return [], code.statements("NAME = _item\n_result = BODY", NAME=parameter, BODY=body)
        case ast.Call(args=[ast.Constant(), *_] as picked) if maker in (itemgetter, attrgetter):
            values = [ast.literal_eval(each) for each in picked]
            parts = [f"_item[{value!r}]" if maker is itemgetter else f"_item.{value}" for value in values]
            return [], code.statements(f"_result = {', '.join(parts)}")
        case ast.Attribute(owner, name) if not rewriter.constant(function):
            call = "_owner[_item]" if name == "__getitem__" else f"_owner.{name}(_item)"
            return code.statements("_owner = OWNER", OWNER=owner), code.statements(f"_result = {call}")
        case ast.Call():
            setup = code.statements("_function = FUNCTION", FUNCTION=function)
            return setup, code.statements("_result = _function(_item)")
    return [], code.statements("_result = FUNCTION(_item)", FUNCTION=function)
