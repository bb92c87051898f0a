"""Pieces of Python that the translation writes, with the author's own pieces filled in."""

import ast
import builtins
from collections.abc import Iterable
from typing import Any

from sim.engine.jit.translate.syntax.scopes import Scope


class Known(ast.expr):
    """An expression whose value is at hand. It cannot be hidden by a name of the author's."""

    _fields = ()
    held: Any


def known(value: Any, place: ast.AST) -> Known:
    node = Known()
    node.held = value
    return ast.copy_location(node, place)


def tuple_of(items: Iterable[ast.expr], place: ast.AST) -> ast.Tuple:
    return ast.copy_location(ast.Tuple(list(items), ast.Load()), place)


class Snippets:
    """Code that counts as being on the line of `place`.

    In its text, a name in capitals is one of the parts, and one that starts with `_` is a new variable,
    which all snippets of this object share. Any other is one of Python's built-in names.
    """

    def __init__(self, scope: Scope, place: ast.AST) -> None:
        self._scope, self._place = scope, place
        self._variables: dict[str, str] = {}

    def statements(self, text: str, **parts: Any) -> list[ast.stmt]:
        tree = ast.parse(text)
        for node in ast.walk(tree):
            ast.copy_location(node, self._place)
        return _Filler(self, parts).visit(tree).body

    def expression(self, text: str, **parts: Any) -> ast.expr:
        (assignment,) = self.statements(f"_ = {text}", **parts)
        assert isinstance(assignment, ast.Assign)
        return assignment.value

    def target(self, name: str) -> ast.expr:
        return ast.copy_location(ast.Name(self.variable(name), ast.Store()), self._place)

    def variable(self, name: str) -> str:
        if name not in self._variables:
            self._variables[name] = self._scope.new_variable(name)
        return self._variables[name]


class _Filler(ast.NodeTransformer):
    def __init__(self, snippets: Snippets, parts: dict[str, Any]) -> None:
        self._snippets, self._parts = snippets, parts

    def visit_Expr(self, node: ast.Expr) -> Any:
        """A part that stands alone on its line is a list of statements."""
        return self._parts[node.value.id] if isinstance(node.value, ast.Name) else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id.startswith("_"):
            node.id = self._snippets.variable(node.id)
            return node
        part = self._parts[node.id] if node.id.isupper() else getattr(builtins, node.id)
        return part if isinstance(part, ast.expr) else known(part, node)
