"""Writes out, as loops, the built-in functions that use up an iterable: `sum`, `max`, `sorted` and so on.

Each function here has the parameters of the one that it stands for, as nodes. It returns the body of a
function that gives the same result, or an expression that does.
"""

import ast
import collections
import inspect
from typing import TYPE_CHECKING, Any

from numba import types

from sim.engine.jit.translate.syntax.loops import Fuser, Loop, applied_to
from sim.engine.jit.translate.syntax.snippets import Snippets, tuple_of
from sim.engine.jit.translate.typed import arithmetic, kinds
from sim.engine.jit.translate.typed.conversions import as_tuple, empty
from sim.engine.jit.translate.typed.inference import Role
from sim.engine.jit.translate.typed.kinds import NOTHING, TableType
from sim.engine.jit.translate.typed.optionals import is_less
from sim.engine.jit.translate.typed.sets import new_set_for, summed_over
from sim.engine.jit.translate.typed.sorting import in_order
from sim.engine.jit.translate.typed.tables import pairs_of

if TYPE_CHECKING:
    from sim.engine.jit.translate.syntax.rewriter import Rewriter

Body = list[ast.stmt]
_DEFAULTS: dict[Any, Any] = {int: types.int64, float: types.float64, list: kinds.EMPTY_LIST}


def _is_given(node: ast.expr | None) -> bool:
    return node is not None and not (isinstance(node, ast.Constant) and node.value is None)


class Consumers:
    def __init__(self, rewriter: "Rewriter", place: ast.AST) -> None:
        self._rewriter, self._code = rewriter, Snippets(rewriter.scope, place)

    def _loop(self, source: ast.expr, body: str, needs_order: bool = True, **parts: Any) -> Loop:
        fuser = Fuser(self._rewriter, keeps_order=needs_order or not self._only_computes(source))
        return fuser.loop(source, self._code.target("_item"), self._code.statements(body, **parts))

    def _only_computes(self, source: ast.expr) -> bool:
        """Whether a generator surely draws no random number and changes nothing, so its order is free."""
        calls = [node for node in ast.walk(source) if isinstance(node, ast.Call)]
        if isinstance(source, ast.GeneratorExp):
            first = list(ast.walk(source.generators[0].iter))
            calls = [call for call in calls if call not in first or self._rewriter.is_lazy(first[0])]
        elif not self._rewriter.is_lazy(source):
            return True
        return all(self._rewriter.is_pure(call) for call in calls)

    def _fused_before(self, items: ast.expr, *others: Any) -> ast.expr:
        """A list comprehension runs before the other arguments, and a generator after them."""
        nodes = [each for each in others if isinstance(each, ast.expr) and not isinstance(each, ast.Lambda)]
        calls = [inner for node in nodes for inner in ast.walk(node) if isinstance(inner, ast.Call)]
        return _as_generator(items) if all(map(self._rewriter.is_pure, calls)) else items

    def _around(self, loop: Loop, before: str, after: str, **parts: Any) -> Body:
        text = f"SETUP\n{before}\nLOOP\n{after}"
        return self._code.statements(text, SETUP=loop.setup, LOOP=[loop.outermost], **parts)

    def sum(self, items: ast.expr, /, start: Any = 0) -> Body:
        source = self._fused_before(items, start)
        # `summed_over` sees only the outermost loop's source.
        needs_order = isinstance(source, ast.GeneratorExp) and len(source.generators) > 1
        step, result = "_total = _total + _item", "_total"
        if arithmetic.SUM_COMPENSATES:
            step, result = f"_lost = _lost + LOST(_total, _item)\n{step}", "WITH_LOST(_total, _lost)"
        body = f"CHECK(_summed, _item)\n{step}"
        loop = self._loop(source, body, needs_order, CHECK=summed_over, LOST=arithmetic.lost_in_adding)
        before, after = "_summed = SOURCE\n_total = START\n_lost = 0.0", f"return {result}"
        return self._around(
            loop, before, after, SOURCE=loop.source, START=start, WITH_LOST=arithmetic.with_lost
        )

    def any(self, items: ast.expr, /) -> Body:
        return self._around(self._loop(items, "if _item:\n return True", False), "", "return False")

    def all(self, items: ast.expr, /) -> Body:
        return self._around(self._loop(items, "if not _item:\n return False", False), "", "return True")

    def next(self, items: ast.expr, default: ast.expr | None = None, /) -> Body | None:
        if not self._rewriter.is_lazy(items):
            return None
        loop = self._loop(items, "return _item")
        if default is None:
            return self._around(loop, "", "raise StopIteration")
        return self._around(loop, "_default = DEFAULT", "return _default", DEFAULT=default)

    def min(self, *items: ast.expr, key: Any = None, default: Any = None) -> Body | None:
        return self._extreme("min", "LESS(_result, _record)", items, key, default)

    def max(self, *items: ast.expr, key: Any = None, default: Any = None) -> Body | None:
        return self._extreme("max", "LESS(_record, _result)", items, key, default)

    def _extreme(self, name: str, beats: str, items: Any, key: Any, default: Any) -> Body | None:
        if len(items) > 1 and not _is_given(key) and not any(isinstance(item, ast.Tuple) for item in items):
            return None
        source = items[0] if len(items) == 1 else tuple_of(items, items[0])
        setup, result = self._key(key)
        keep = "_best = _item; _record = _result; _found = True"
        step = f"RESULT\nif not _found: {keep}\nelif {beats}: {keep}"
        if not _is_given(key):
            source = self._fused_before(source, default)
        loop = self._loop(source, step, _is_given(key), RESULT=result, LESS=is_less)
        otherwise = "return _default" if default else f"raise ValueError('{name}() of an empty sequence')"
        before = "KEY\n_default = DEFAULT\n_found = False"
        after = f"if _found:\n return _best\n{otherwise}"
        return self._around(loop, before, after, KEY=setup, DEFAULT=default)

    def _key(self, key: Any) -> tuple[Body, Body]:
        if _is_given(key):
            return applied_to(self._rewriter, key, self._code)
        return [], self._code.statements("_result = _item")

    def sorted(self, items: ast.expr, /, *, key: Any = None, reverse: Any = False) -> Body:
        loop = self._loop(self._fused_before(items, key, reverse), "_items.append(_item)", _is_given(key))
        setup, result = self._key(key)
        keys = "_keys = _items"
        if _is_given(key):
            keys = "_keys = []\nfor _item in _items:\n RESULT\n _keys.append(_result)"
        after = f"{keys}\nreturn IN_ORDER(_items, _keys, _reverse)"
        before = "KEY\n_reverse = bool(REVERSE)\n_items = []"
        return self._around(loop, before, after, KEY=setup, REVERSE=reverse, RESULT=result, IN_ORDER=in_order)

    def list(self, items: ast.expr | None = None, /) -> Any:
        if items is None:
            return self._code.expression("[]")
        loop = self._loop(_as_generator(items), "_items.append(_item)")
        return self._around(loop, "_items = EMPTY(KIND)", "return _items", EMPTY=empty, KIND=kinds.EMPTY_LIST)

    def tuple(self, items: ast.expr | None = None, /) -> ast.expr:
        if items is None:
            return self._code.expression("()")
        return self._code.expression("AS_TUPLE(list(ITEMS))", AS_TUPLE=as_tuple, ITEMS=items)

    def _table(self, kind: str, value_type: Any) -> ast.expr:
        return self._code.expression("EMPTY(KIND)", EMPTY=empty, KIND=TableType(kind, NOTHING, value_type))

    def set(self, items: ast.expr | None = None, /) -> Any:
        if items is None:
            return self._table(kinds.SET, types.boolean)
        source = _as_generator(items)
        loop = self._loop(source, "_set[_item] = True", needs_order=self._rewriter.is_lazy(source))
        new = self._table(kinds.SET, types.boolean)
        if not self._rewriter.is_lazy(source):
            new = self._code.expression("NEW(SOURCE)", NEW=new_set_for, SOURCE=loop.source)
        return self._around(loop, "_set = NEW", "return _set", NEW=new)

    def dict(self, items: ast.expr | None = None, /, **named: ast.expr) -> Any:
        new = self._table(kinds.DICT, NOTHING)
        if items is None and not named:
            return new
        body = self._code.statements("_dict = NEW", NEW=new)
        if items is not None:
            source = _as_generator(items)
            if not self._rewriter.is_lazy(source):
                source = self._code.expression("PAIRS(SOURCE)", PAIRS=pairs_of, SOURCE=source)
            body += self._around(self._loop(source, "_key, _value = _item\n_dict[_key] = _value"), "", "")
        for name, value in named.items():
            body += self._code.statements("_dict[NAME] = VALUE", NAME=name, VALUE=value)
        return body + self._code.statements("return _dict")

    def counter(self, items: ast.expr | None = None, /) -> Any:
        new = self._table(kinds.COUNTER, types.int64)
        if items is None:
            return new
        text = "_counts = NEW\n_counts.update(ITEMS)\nreturn _counts"
        return self._code.statements(text, NEW=new, ITEMS=items)

    def defaultdict(self, factory: ast.expr, /) -> ast.expr | None:
        found = self._rewriter.constant(factory)
        value_type = _DEFAULTS.get(found.held) if found and callable(found.held) else None
        return None if value_type is None else self._table(kinds.DEFAULT_DICT, value_type)


def _as_generator(items: ast.expr) -> ast.expr:
    """For a function that takes all of the items before it does anything else."""
    if isinstance(items, ast.ListComp):
        return ast.copy_location(ast.GeneratorExp(items.elt, items.generators), items)
    return items


_MAKERS: dict[Any, str] = {each: each.__name__ for each in (sorted, list, set, dict)}
_MAKERS |= {frozenset: "set", collections.Counter: "counter"}
_OTHERS = {each: each.__name__ for each in (sum, any, all, next, min, max, tuple, collections.defaultdict)}


def consumed(rewriter: "Rewriter", function: Any, call: ast.Call) -> ast.expr | None:
    """The translated call, if it is one of these functions in a form that can be written out."""
    name = _MAKERS.get(function) or _OTHERS.get(function)
    named = {word.arg or "": word.value for word in call.keywords}
    if not name or "" in named or any(isinstance(argument, ast.Starred) for argument in call.args):
        return None
    write = getattr(Consumers(rewriter, call), name)
    try:
        inspect.signature(write).bind(*call.args, **named)
    except TypeError:
        return None
    written = write(*call.args, **named) if call.args or name not in ("min", "max") else None
    if isinstance(written, list):
        return rewriter.lifted(name, written, call, Role.MAKER if function in _MAKERS else Role.LOOP)
    return written and rewriter.visit(written)
