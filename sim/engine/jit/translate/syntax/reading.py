"""Finds the source of a function, and the code inside it."""

import ast
import copy
import functools
import linecache
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def definition_of(function: Callable[..., Any]) -> ast.FunctionDef | None:
    """A copy that may be changed. None for a function that has no file, such as one made by `exec`."""
    code = function.__code__
    tree = _parsed("".join(linecache.getlines(code.co_filename)))
    matching = [node for node in ast.walk(tree) if _is_source_of(node, code)]
    if not matching:
        return None
    innermost = copy.deepcopy(matching[-1])
    assert isinstance(innermost, ast.FunctionDef | ast.Lambda)
    return as_definition(innermost)


def as_definition(node: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef:
    if isinstance(node, ast.FunctionDef):
        return node
    return define("function", node.args, [ast.copy_location(ast.Return(node.body), node.body)], node)


def define(name: str, parameters: ast.arguments, body: list[ast.stmt], place: ast.AST) -> ast.FunctionDef:
    (definition,) = ast.parse(f"def {name}(): pass").body  # its fields differ between versions of Python
    assert isinstance(definition, ast.FunctionDef)
    definition.args, definition.body = parameters, body
    return ast.copy_location(definition, place)


@functools.lru_cache(maxsize=32)
def _parsed(source: str) -> ast.Module:
    return ast.parse(source)


def _is_source_of(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef):
        first_line = (node.decorator_list[0] if node.decorator_list else node).lineno
        return (node.name, first_line) == (code.co_name, code.co_firstlineno)
    if not isinstance(node, ast.Lambda) or (code.co_name, code.co_firstlineno) != ("<lambda>", node.lineno):
        return False
    # One line may hold several lambdas.
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    places = [(line or 0, column) for line, _, column, last in code.co_positions() if column and last]
    return all(start < place < end for place in places)
