"""Gives each variable of a function a name of its own, so that code can move without changing its meaning."""

import ast
import copy
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from sim.engine.jit.translate.syntax.reading import as_definition

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
_SCOPES = (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)


def parameters_of(arguments: ast.arguments) -> list[ast.arg]:
    positional = *arguments.posonlyargs, *arguments.args, arguments.vararg
    return [parameter for parameter in (*positional, *arguments.kwonlyargs, arguments.kwarg) if parameter]


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            return [name]
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.AsyncFunctionDef(name=name):
            return [name]
        case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)) | ast.ExceptHandler(name=str(name)):
            return [name]
        case ast.alias():
            return [(node.asname or node.name).partition(".")[0]]
    return []


def _within(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a scope, without those inside the scopes that it holds."""
    for child in ast.iter_child_nodes(scope):
        yield child
        if not isinstance(child, _SCOPES):
            yield from _within(child)


def loaded_in(nodes: Iterable[ast.AST]) -> list[ast.Name]:
    every = (node for root in nodes for node in ast.walk(root))
    return [node for node in every if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]


class _Renamer(ast.NodeTransformer):
    def __init__(self, new_name: Callable[[str], str]) -> None:
        self._new_name = new_name
        self._names: dict[str, str] = {}
        self.assigned_inside: list[tuple[str, ast.AST]] = []  # by `:=` in a comprehension

    def _enter(self, scope: ast.AST, outer_parts: Any) -> Any:
        """`outer_parts` are evaluated around the scope. The caller has taken them out of it."""
        renamed = [part and self.visit(part) for part in outer_parts]
        outer, nodes = self._names, list(_within(scope))
        shared = {
            name for node in nodes if isinstance(node, ast.Nonlocal | ast.Global) for name in node.names
        }
        bound = dict.fromkeys(name for node in nodes for name in _bound_by(node) if name not in shared)
        if isinstance(scope, COMPREHENSIONS):
            targets = [node.target for node in nodes if isinstance(node, ast.NamedExpr)]
            self.assigned_inside += [(outer.get(target.id, target.id), target) for target in targets]
        self._names = outer | {name: self._new_name(name) for name in bound}
        self.generic_visit(scope)
        self._names = outer
        return renamed

    def visit(self, node: Any) -> Any:
        if isinstance(node, COMPREHENSIONS):
            first = node.generators[0]
            source, first.iter = first.iter, ast.Constant(None)
            (first.iter,) = self._enter(node, [source])
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            if isinstance(node, ast.FunctionDef):
                node.name = self._names.get(node.name, node.name)
            spelled = node.args
            count, defaults = len(spelled.defaults), [*spelled.defaults, *spelled.kw_defaults]
            spelled.defaults, spelled.kw_defaults = [], []
            defaults = self._enter(node, defaults)
            spelled.defaults, spelled.kw_defaults = defaults[:count], defaults[count:]
        else:
            for field in ("id", "arg", "name"):
                if isinstance(name := getattr(node, field, None), str) and not isinstance(node, ast.keyword):
                    setattr(node, field, self._names.get(name, name))
            self.generic_visit(node)
        return node


class Scope:
    """The variables of one function, with those of the comprehensions and functions inside it."""

    def __init__(self, definition: ast.FunctionDef, new_name: Callable[[str], str]) -> None:
        definition.decorator_list, definition.args.defaults = [], []
        definition.args.kw_defaults = [None] * len(definition.args.kwonlyargs)
        _drop_annotations(definition)
        renamer = _Renamer(new_name)
        definition.body = [renamer.visit(statement) for statement in definition.body]
        nodes = [node for part in (definition.args, *definition.body) for node in ast.walk(part)]
        self._bindings = Counter(name for node in nodes for name in _bound_by(node))
        self._loads = Counter(node.id for node in loaded_in(definition.body))
        self.assigned = set(self._bindings)  # with globals
        for node in nodes:
            if isinstance(node, ast.GeneratorExp):
                node.is_written = True  # type: ignore[attr-defined]
        self.parameters = {parameter.arg for parameter in parameters_of(definition.args)}
        self.escaping = [target for name, target in renamer.assigned_inside if self._loads[name]]
        self.variables = self.assigned | {name for name, _ in renamer.assigned_inside if self._loads[name]}
        self.variables -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        self.functions: dict[str, ast.FunctionDef] = {}
        for node in nodes:
            match node:
                case ast.FunctionDef(name=name) if self._bindings[name] == 1:
                    self.functions[name] = node
                case ast.Assign([ast.Name(name)], ast.Lambda() as function) if self._bindings[name] == 1:
                    self.functions[name] = as_definition(function)
        # Worked out now, since translating changes the functions' bodies.
        self._used_by = {name: self._free_in([function]) for name, function in self.functions.items()}
        self._new_name = new_name
        self._move_generators(definition)

    def new_variable(self, name: str) -> str:
        self.variables.add(name := self._new_name(name))
        return name

    def _free_in(self, nodes: list[Any]) -> set[str]:
        bound = {name for root in nodes for node in ast.walk(root) for name in _bound_by(node)}
        return {node.id for node in loaded_in(nodes)} & self.variables - bound

    def captured_by(self, nodes: list[Any]) -> list[str]:
        """The variables that the nodes use from around them, also through the functions that they name."""
        bound = {name for root in nodes for node in ast.walk(root) for name in _bound_by(node)}
        used, waiting = set(), list(self._free_in(nodes))
        while waiting:
            if (name := waiting.pop()) not in used:
                used.add(name)
                waiting += self._used_by.get(name, ())
        return sorted(used - bound - set(self.functions))

    def _move_generators(self, definition: ast.FunctionDef) -> None:
        """Put a generator that is kept in a variable at the one place where that is used.

        Python evaluates only its first iterable before then.
        """
        for parent in list(ast.walk(definition)):
            for block in (getattr(parent, field, None) for field in ("body", "orelse")):
                for index, statement in enumerate(block if isinstance(block, list) else ()):
                    match statement:
                        case ast.Assign([ast.Name(name) as target], ast.GeneratorExp() as generator) if (
                            self._bindings[name] == self._loads[name] == 1
                        ):
                            self._move(statement, target, generator, block[index + 1 :])  # type: ignore[index]

    def _move(self, statement: ast.Assign, name: ast.Name, generator: ast.GeneratorExp, later: Any) -> None:
        for parent, field, index in (place for root in later for place in _run_once(root)):
            held = getattr(parent, field)
            if getattr(held if index is None else held[index], "id", None) != name.id:
                continue
            if index is None:
                setattr(parent, field, generator)
            else:
                held[index] = generator
            first = generator.generators[0]
            if isinstance(first.iter, ast.GeneratorExp):
                statement.value = ast.copy_location(ast.Constant(None), name)
            else:
                statement.value, first.iter = first.iter, copy.copy(name)
                first.iter.ctx = ast.Load()
            return


def _run_once(node: ast.AST) -> Iterator[tuple[ast.AST, str, int | None]]:
    """The places below a statement that run at most once when it does: a node, its field, and an index."""
    if isinstance(node, ast.While | ast.FunctionDef | ast.Lambda):
        return
    if isinstance(node, COMPREHENSIONS):
        node = node.generators[0]
    for field in ["iter"] if isinstance(node, ast.For | ast.comprehension) else node._fields:
        held = getattr(node, field, None)
        for index, child in enumerate(held) if isinstance(held, list) else [(None, held)]:
            if isinstance(child, ast.AST):
                yield node, field, index
                yield from _run_once(child)


def _drop_annotations(definition: ast.FunctionDef) -> None:
    class Dropper(ast.NodeTransformer):
        def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
            plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
            return ast.copy_location(plain, node)

    for node in ast.walk(Dropper().visit(definition)):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
