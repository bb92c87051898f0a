"""Changes the defaults of a bot's parameters in its source, and no other byte."""

import ast
import io
import tokenize
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from sim.parameters import Value


class DefaultNotFoundError(Exception):
    def __init__(self, parameter: str) -> None:
        self.parameter = parameter


class _Default(NamedTuple):
    parameter: str
    file: str
    expression: ast.expr


def with_defaults(
    files: Mapping[str, bytes], entry: str, bot: str, values: Mapping[str, Value]
) -> dict[str, bytes]:
    """Nothing is run, so only loading the result proves that the right places were found."""
    defaults = list(_Sources(files, entry).defaults_of(bot, entry))
    edits: dict[str, list[tuple[ast.expr, str]]] = {}
    for name, value in values.items():
        if not (found := next((each for each in defaults if each.parameter == name), None)):
            raise DefaultNotFoundError(name)
        edits.setdefault(found.file, []).append((found.expression, repr(value)))
    return {name: _edited(data, edits[name]) if name in edits else data for name, data in files.items()}


class _Sources:
    def __init__(self, files: Mapping[str, bytes], entry: str) -> None:
        self._statements: dict[str, list[ast.stmt]] = {}
        self._seen: set[ast.stmt] = set()
        for name, data in files.items():
            if name == entry or name.endswith(".py"):
                with suppress(SyntaxError, ValueError, RecursionError):  # a file that the bot never imports
                    self._statements[name] = list(_top_level(ast.parse(data.decode(_encoding(data)))))

    def defaults_of(self, name: str, file: str) -> Iterator[_Default]:
        """Of what `name` means in that file. Those that take effect come first."""
        for statement in reversed(self._statements.get(file, [])):
            if statement not in self._seen and name in _names_bound(statement):
                self._seen.add(statement)
                yield from self._defaults_in(statement, name, file)

    def _defaults_in(self, statement: ast.stmt, name: str, file: str) -> Iterator[_Default]:
        match statement:
            case ast.FunctionDef():
                yield from _arguments(statement, file)
            case ast.ClassDef():
                yield from _of_class(statement, file)
                for base in statement.bases:
                    yield from self._defaults_behind(base, file)
            case ast.Assign(value=value):  # such as `wary = bot("216")(choose)`
                yield from self._defaults_behind(value, file)
            case ast.ImportFrom(module=module, names=aliases):
                original = next((each.name for each in aliases if each.asname == name), name)
                yield from self._defaults_in_module(original, module or "")

    def _defaults_behind(self, expression: ast.expr, file: str) -> Iterator[_Default]:
        match expression:
            case ast.Name(id=name):
                yield from self.defaults_of(name, file)
            case ast.Attribute(value=module, attr=name):
                yield from self._defaults_in_module(name, ast.unparse(module))
            case ast.Call(args=arguments, keywords=keywords):  # a decorator, or functools.partial
                yield from (_Default(each.arg, file, each.value) for each in keywords if each.arg)
                for argument in arguments:
                    yield from self._defaults_behind(argument, file)

    def _defaults_in_module(self, name: str, module: str) -> Iterator[_Default]:
        for ending in (".py", "/__init__.py"):
            yield from self.defaults_of(name, module.replace(".", "/") + ending)


def _top_level(node: ast.AST) -> Iterator[ast.stmt]:
    """Also what is under an `if` or a `try`."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, ast.FunctionDef | ast.ClassDef | ast.expr):
            yield from _top_level(child)


def _names_bound(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Assign(targets=targets):
            return [each.id for each in targets if isinstance(each, ast.Name)]
        case ast.ImportFrom(names=aliases):
            return [each.asname or each.name for each in aliases]
    return []


def _arguments(function: ast.FunctionDef, file: str) -> Iterator[_Default]:
    given = function.args
    by_place = zip(reversed(given.posonlyargs + given.args), reversed(given.defaults), strict=False)
    for argument, default in (*by_place, *zip(given.kwonlyargs, given.kw_defaults, strict=True)):
        if default:
            yield _Default(argument.arg, file, default)


def _of_class(kind: ast.ClassDef, file: str) -> Iterator[_Default]:
    for statement in kind.body:
        if isinstance(statement, ast.FunctionDef) and statement.name == "__init__":
            yield from _arguments(statement, file)
    for statement in kind.body:
        match statement:
            case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):  # a dataclass's field
                keywords = value.keywords if isinstance(value, ast.Call) else []
                yield _Default(name, file, next((k.value for k in keywords if k.arg == "default"), value))


def _encoding(data: bytes) -> str:
    """With a byte order mark it is utf-8-sig, which writes the mark again."""
    return tokenize.detect_encoding(io.BytesIO(data).readline)[0]


def _edited(data: bytes, edits: list[tuple[ast.expr, str]]) -> bytes:
    encoding = _encoding(data)
    text = data.decode(encoding).encode()  # the parser counts columns in bytes of UTF-8
    lines = text.splitlines(keepends=True)

    def offset(line: int | None, column: int | None) -> int:
        return sum(map(len, lines[: (line or 1) - 1])) + (column or 0)

    for old, new in sorted(edits, key=lambda each: (each[0].lineno, each[0].col_offset), reverse=True):
        start, stop = offset(old.lineno, old.col_offset), offset(old.end_lineno, old.end_col_offset)
        text = text[:start] + new.encode() + text[stop:]
    return text.decode().encode(encoding)
