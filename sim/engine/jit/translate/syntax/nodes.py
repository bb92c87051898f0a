"""What becomes of each kind of statement and expression. Those that are not named here stay as they are."""

import ast
from typing import Any

from sim.engine.jit.translate.syntax import advice, texts
from sim.engine.jit.translate.syntax.calls import Call
from sim.engine.jit.translate.syntax.loops import Fuser
from sim.engine.jit.translate.syntax.rewriter import Rewriter
from sim.engine.jit.translate.syntax.scopes import loaded_in
from sim.engine.jit.translate.syntax.snippets import Known, Snippets, tuple_of
from sim.engine.jit.translate.typed.arithmetic import power
from sim.engine.jit.translate.typed.conversions import empty
from sim.engine.jit.translate.typed.inference import Role
from sim.engine.jit.translate.typed.kinds import LOOSE_SET, NOTHING, TableType
from sim.engine.jit.translate.typed.optionals import equal, is_greater, is_in, is_less, truth, unequal
from sim.engine.jit.translate.typed.tuples import sliceable, uniform

_COMPARISONS: dict[type, Any] = {ast.Eq: equal, ast.NotEq: unequal, ast.Lt: is_less, ast.Gt: is_greater}


class NodeRewriter(Rewriter):
    def visit(self, node: Any) -> Any:
        if type(node) in advice.STATEMENTS and not self._only_reads(node):
            self.refuse(node, *advice.STATEMENTS[type(node)], isinstance(node, advice.REFUSED_BY_NUMBA))
        if isinstance(node, ast.MatchSequence | ast.MatchMapping | ast.MatchClass):
            return self.refuse(node, *advice.PATTERN)
        if isinstance(node, ast.ClassDef | ast.AsyncFunctionDef):
            return node
        if any(hasattr(child, "is_written") for child in ast.iter_child_nodes(node)):
            self.needs_translation()
        return super().visit(node)

    def _only_reads(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Global) and not set(node.names) & self.scope.assigned

    def _as(self, text: str, place: ast.AST, **parts: Any) -> Any:
        return self.visit(Snippets(self.scope, place).expression(text, **parts))

    # Values

    def visit_Known(self, node: Known) -> Any:
        return self.value(node.held, node)

    def visit_Constant(self, node: ast.Constant) -> Any:
        return node

    def visit_Name(self, node: ast.Name) -> Any:
        if not isinstance(node.ctx, ast.Load):
            return node
        if node.id in self.scope.functions:
            self.inner_function(node)
            return self.refuse(node, *advice.LOOSE_FUNCTION, is_certain=False)
        if found := self.constant(node):
            return self.value(found.held, node)
        if node.id not in self.scope.variables | self.scope.assigned:
            self.refuse(node, f"the name `{node.id}` is not defined", "Check its spelling, or import it")
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if not isinstance(node.ctx, ast.Load):
            return self.refuse(node, *advice.CHANGED_ATTRIBUTE, is_certain=False)
        found = self.constant(node)
        return self.value(found.held, node) if found else self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if not isinstance(node.ctx, ast.Load):
            return node if self.refuses_change(node.value) else self.generic_visit(node)
        if found := self.constant(node):
            return self.value(found.held, node)
        index = node.slice
        parts = [index.lower, index.upper, index.step] if isinstance(index, ast.Slice) else [index]
        is_fixed = isinstance(index, ast.Tuple) or all(part is None or self.constant(part) for part in parts)
        if not is_fixed:
            code, fitted = Snippets(self.scope, node), sliceable if isinstance(index, ast.Slice) else uniform
            node.value = code.expression("FITTED(ITEMS)", FITTED=fitted, ITEMS=node.value)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> Any:
        return Call(self, node).translated()

    def visit_Lambda(self, node: ast.Lambda) -> Any:
        self.inner_function(node)
        return self.refuse(node, *advice.LOOSE_FUNCTION, is_certain=False)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        values: list[ast.expr] = []
        return texts.formatted(self, texts.template_of(node, values), values, node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if not isinstance(node.op, ast.Pow):
            return self.generic_visit(node)
        is_negated = isinstance(node.right, ast.UnaryOp) and isinstance(node.right.op, ast.USub)
        text = "POWER(A, float(B))" if is_negated else "POWER(A, B)"
        return self._as(text, node, POWER=power, A=node.left, B=node.right)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        if isinstance(node.op, ast.Not):
            node.operand = self._as_truth(node.operand)
        return self.generic_visit(node)

    def _as_truth(self, condition: ast.expr) -> ast.expr:
        """The parts of `a and b` may then be of any kinds. For branches, `pipeline` does the same."""
        if isinstance(condition, ast.BoolOp):
            condition.values = list(map(self._as_truth, condition.values))
            return condition
        return Snippets(self.scope, condition).expression("TRUTH(VALUE)", TRUTH=truth, VALUE=condition)

    def visit_Compare(self, node: ast.Compare) -> Any:
        match node.ops, node.comparators:
            case [comparison], [other] if function := _COMPARISONS.get(type(comparison)):
                return self._as("COMPARE(A, B)", node, COMPARE=function, A=node.left, B=other)
            case [ast.In() | ast.NotIn() as comparison], [items] if self.is_lazy(items):
                code = Snippets(self.scope, node)
                negation = "not" if isinstance(comparison, ast.NotIn) else ""
                text = f"_wanted = WANTED\nreturn {negation} any(_item == _wanted for _item in ITEMS)"
                return self.lifted("in", code.statements(text, WANTED=node.left, ITEMS=items), node)
            case [ast.In() | ast.NotIn() as comparison], [items]:
                if isinstance(items, ast.List | ast.Set) and items.elts:  # a tuple is cheaper to make
                    items = tuple_of(items.elts, items)
                text = f"{'not' if isinstance(comparison, ast.NotIn) else ''} IS_IN(WANTED, EACH(ITEMS))"
                return self._as(text, node, IS_IN=is_in, WANTED=node.left, EACH=uniform, ITEMS=items)
        return self.generic_visit(node)

    # Containers

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        self._as("list(ITEMS)", node, ITEMS=node)  # for what else is wrong in it
        return self.refuse(node, *advice.LOOSE_GENERATOR)

    def visit_ListComp(self, node: ast.ListComp) -> Any:
        return self._collected("list", self.item(node.elt), node)

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        return self._collected("set", node.elt, node)

    def visit_DictComp(self, node: ast.DictComp) -> Any:
        return self._collected("dict", tuple_of([node.key, self.item(node.value)], node.key), node)

    def _collected(self, container: str, item: ast.expr, node: Any) -> Any:
        generator = ast.copy_location(ast.GeneratorExp(item, node.generators), node)
        return self._as(f"{container}(ITEMS)", node, ITEMS=generator)

    def _filled(self, node: Any, start: str, add: str, **parts: Any) -> Any:
        """A display such as `[*hand, chip]`, item by item."""
        code = Snippets(self.scope, node)
        body = code.statements(f"_made = {start}", **parts)
        for item in node.elts:
            if isinstance(item, ast.Starred):
                body += code.statements(f"for _item in ITEMS:\n _made.{add}(_item)", ITEMS=item.value)
            else:
                body += code.statements(f"_made.{add}(ITEM)", ITEM=item)
        return self.lifted("display", body + code.statements("return _made"), node, Role.MAKER)

    def visit_List(self, node: ast.List) -> Any:
        if not _has_star(node):
            return self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            return self._filled(node, "[]", "append")
        return self.refuse(node, "`*` can unpack only in a plain assignment", "Take slices")

    def visit_Tuple(self, node: ast.Tuple) -> Any:
        if not _has_star(node):
            return self.generic_visit(node)
        listed = ast.copy_location(ast.List(node.elts, node.ctx), node)
        if isinstance(node.ctx, ast.Load):
            return self._as("tuple(ITEMS)", node, ITEMS=listed)
        return self.visit(listed)

    def visit_Set(self, node: ast.Set) -> Any:
        return self._filled(node, "EMPTY(KIND)", "add", EMPTY=empty, KIND=TableType(LOOSE_SET, NOTHING))

    def visit_Dict(self, node: ast.Dict) -> Any:
        if not node.keys:
            return self._as("dict()", node)
        code = Snippets(self.scope, node)
        body = code.statements("_made = dict()")
        for key, value in zip(node.keys, node.values, strict=True):
            text = "_key = KEY\n_made[_key] = VALUE" if key else "_made.update(VALUE)"
            body += code.statements(text, KEY=key, VALUE=self.item(value))
        return self.lifted("display", body + code.statements("return _made"), node, Role.MAKER)

    # Statements

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        """It is rewritten where it is first used."""
        if node.name not in self.scope.functions:
            self.refuse(node, *advice.LOOSE_FUNCTION, is_certain=False)
        return ast.copy_location(ast.Pass(), node)

    def visit_Global(self, node: ast.Global) -> ast.stmt:
        return ast.copy_location(ast.Pass(), node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        code = Snippets(self.scope, node)
        match node.targets:
            case [ast.Name(name)] if name in self.scope.functions:
                return ast.copy_location(ast.Pass(), node)
            case [ast.Tuple(targets) | ast.List(targets) as pattern] if _has_star(pattern):
                return self.block(_unpacked(targets, node.value, code))
            case [ast.Tuple() | ast.List()] if self.is_lazy(node.value):
                node.value = code.expression("list(ITEMS)", ITEMS=node.value)
            case [ast.Subscript(slice=index)] if not isinstance(index, ast.Slice):
                node.value = self.item(node.value)
        return self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        code = Snippets(self.scope, node)
        if isinstance(node.op, ast.Pow) and isinstance(node.target, ast.Name):
            before = self.name(node.target.id, node)
            return self.block(code.statements("A = B ** C", A=node.target, B=before, C=node.value))
        if self.is_lazy(node.value):
            node.value = code.expression("list(ITEMS)", ITEMS=node.value)
        return self.generic_visit(node)

    def visit_For(self, node: ast.For) -> Any:
        if hasattr(node, "is_fused"):
            return self.generic_visit(node)
        can_break = any(isinstance(inner, ast.Break) for inner in ast.walk(node))
        loop = Fuser(self, can_break=can_break).loop(node.iter, node.target, node.body)
        loop.outermost.orelse = node.orelse
        return self.block([*loop.setup, loop.outermost])

    def visit_If(self, node: ast.If) -> Any:
        """`if DEBUG:` may hold anything while `DEBUG` is false."""
        if (is_true := self._decided(node.test)) is not None:
            taken = node.body if is_true else node.orelse
            return self.block(taken or [ast.copy_location(ast.Pass(), node)])
        return self._branches(node)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if (is_true := self._decided(node.test)) is not None:
            return self.visit(node.body if is_true else node.orelse)
        return self._branches(node)

    def _decided(self, condition: ast.expr) -> bool | None:
        match condition:
            case ast.UnaryOp(ast.Not(), inner):
                return None if (is_true := self._decided(inner)) is None else not is_true
            case ast.BoolOp(ast.And(), [first, *_]) if self._decided(first) is False:
                return False
        found = self.constant(condition)
        return bool(found.held) if found and isinstance(found.held, int | str | None) else None

    def _branches(self, node: ast.If | ast.IfExp) -> Any:
        """numba drops a branch whose condition the types of the arguments decide."""
        is_simple = not any(isinstance(part, ast.Attribute | ast.Subscript) for part in ast.walk(node.test))
        names = {name.id for name in loaded_in([node.test])} & self.scope.variables
        return self._leniently(node, is_simple and names <= self.scope.parameters)

    def visit_With(self, node: ast.With) -> Any:
        """It may be numba's `objmode`."""
        node.body = self._leniently(ast.Module(node.body, []), True).body
        return node

    def _leniently(self, node: Any, is_lenient: bool) -> Any:
        before = self.is_lenient
        self.is_lenient |= is_lenient
        self.generic_visit(node)
        self.is_lenient = before
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.pattern:
        value = self.visit(node.value)
        if isinstance(value, ast.Name):
            return self.refuse(node, *advice.PATTERN, is_certain=False)
        node.value = value
        return node


def _has_star(display: Any) -> bool:
    return any(isinstance(item, ast.Starred) for item in display.elts)


def _unpacked(targets: list[ast.expr], value: ast.expr, code: Snippets) -> list[ast.stmt]:
    """`first, *rest = value`."""
    star = next(place for place, target in enumerate(targets) if isinstance(target, ast.Starred))
    check = f"if len(_items) < {len(targets) - 1}: raise ValueError('too few values to unpack')"
    body = code.statements(f"_items = list(VALUE)\n{check}", VALUE=value)
    for place, target in enumerate(targets):
        if isinstance(target, ast.Starred):
            index, target = f"{star}:len(_items) - {len(targets) - star - 1}", target.value
        else:
            index = str(place if place < star else place - len(targets))
        body += code.statements(f"TARGET = _items[{index}]", TARGET=target)
    return body
