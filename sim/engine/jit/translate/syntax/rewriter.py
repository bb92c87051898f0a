"""Rewrites one function. Each inner function and each comprehension becomes a function of its own.

Those get the variables that they use as arguments, at each call, so they see what Python's would see.
"""

import ast
import builtins
import inspect
import itertools
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.engine.jit.translate.refusals import Refusal
from sim.engine.jit.translate.syntax import advice, constants
from sim.engine.jit.translate.syntax.reading import as_definition, define
from sim.engine.jit.translate.syntax.scopes import Scope, parameters_of
from sim.engine.jit.translate.syntax.snippets import Known, Snippets, known, tuple_of
from sim.engine.jit.translate.typed.closures import first_result
from sim.engine.jit.translate.typed.conversions import empty
from sim.engine.jit.translate.typed.inference import Role
from sim.engine.jit.translate.typed.kinds import EMPTY_LIST
from sim.engine.jit.translate.untranslated import numba_knows

if TYPE_CHECKING:
    from sim.engine.jit.translate.syntax.program import Program

_LAZY = (map, filter, iter, enumerate, itertools.product, itertools.chain.from_iterable)
_PURE = (len, abs, int, float, bool, round, range, min, max, sum, any, all, sorted)
InnerFunction = tuple[str, inspect.Signature, list[str]]  # its new name, its parameters, and what it captures


class Rewriter(ast.NodeTransformer):
    """What `nodes.NodeRewriter`, and the modules that it hands parts to, build on."""

    def __init__(
        self, program: "Program", definition: ast.FunctionDef, file: str, names: Mapping[str, Any]
    ) -> None:
        self.program, self.file, self._names = program, file, names
        self.scope = Scope(definition, program.new_name)
        self.is_lenient = False  # in code that numba may leave out, or leave to Python
        self._inner: dict[str, InnerFunction] = {}

    def refuse(self, node: Any, cause: str, rewrite: str, is_certain: bool = True) -> Any:
        """`is_certain`: numba would not take the bot as it is written either."""
        self.program.refusals.append(Refusal(self.file, node.lineno, cause, rewrite))
        if is_certain:
            self.needs_translation()
        return node

    def refuse_unknown(self, node: ast.expr, value: Any) -> Any:
        name = ast.unparse(node) if _is_dotted(node) else getattr(value, "__name__", "this value")
        return self.refuse(node, *advice.for_unknown(name, value), is_certain=not inspect.isfunction(value))

    def refuses_change(self, container: ast.expr) -> bool:
        while isinstance(container, ast.Subscript):
            container = container.value
        if not _is_dotted(container) or not self.constant(container):
            return False
        cause = f"compiled code cannot change the global `{ast.unparse(container)}`"
        self.refuse(container, cause, advice.NO_STATE)
        return True

    def needs_translation(self) -> None:
        self.program.needs_translation |= not self.is_lenient and not self.file.startswith("<")

    def name(self, name: str, place: ast.AST) -> ast.Name:
        return ast.copy_location(ast.Name(name, ast.Load()), place)

    def names(self, names: list[str], place: ast.AST) -> list[ast.Name]:
        return [self.name(each, place) for each in names]

    def global_name(self, value: Any, place: ast.AST) -> ast.Name:
        return self.name(self.program.name_for(value), place)

    def constant(self, node: ast.expr) -> Known | None:
        """The value of a literal, of a global, or of a part of one that is picked by such values."""
        match node:
            case Known():
                return node
            case ast.Constant(value):
                return known(value, node)
            case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
                return known(-number, node)
            case ast.Name(name) if name not in self.scope.variables:
                holders = [each for each in (self._names, vars(builtins)) if name in each]
                return self._noted(holders[0][name], node) if holders else None
            case ast.Attribute(owner, name) if (found := self.constant(owner)) and hasattr(found.held, name):
                value = getattr(found.held, name)
                return None if _is_read_when_run(found.held, value) else self._noted(value, node)
            case ast.Subscript(owner, index) if found := self.constant(owner):
                at = self.constant(index)
                if at and (type(found.held) in (dict, list) or isinstance(found.held, tuple)):
                    with suppress(LookupError, TypeError):
                        return known(found.held[at.held], node)
        return None

    def _noted(self, value: Any, place: ast.AST) -> Known:
        if not inspect.isfunction(value) and not numba_knows(value):
            self.needs_translation()
        return known(value, place)

    def callee(self, call: ast.Call) -> Any:
        found = self.constant(call.func)
        return found.held if found and callable(found.held) else None

    def is_lazy(self, node: ast.AST) -> bool:
        return isinstance(node, ast.GeneratorExp) or (
            isinstance(node, ast.Call) and self.callee(node) in _LAZY
        )

    def is_pure(self, call: ast.Call) -> bool:
        function = self.callee(call)
        is_games = str(getattr(function, "__module__", "")).startswith(("sim.games", "math"))
        return not call.keywords and (is_games or function in _PURE)

    def value(self, value: Any, place: ast.expr) -> ast.expr:
        """Code that gives a global's value."""
        value = constants.as_tuple(value)
        if value is None or type(value) in (bool, int, float, str):
            return ast.copy_location(ast.Constant(value), place)
        if constants.is_container(value):
            try:
                builder = self.program.builder_of(value, self.file, place.lineno)
            except constants.NotConstantError as error:
                name = f"`{ast.unparse(place)}`" if _is_dotted(place) else "this constant"
                rewrite = "Use a frozen dataclass, or items of one kind" if len(value) else advice.NO_STATE
                cause = f"{name} is {error}, which compiled code cannot hold"
                return self.refuse(place, cause, rewrite, is_certain=not isinstance(value, tuple))
            return self._call(self.global_name(first_result, place), [self._closure(builder, [], place)])
        if isinstance(value, tuple):
            items = [self.value(item, known(item, place)) for item in value]
            if hasattr(value, "_fields"):
                return self._call(self.global_name(type(value), place), items)
            return tuple_of(items, place)
        if own := self.program.translation_of(value):
            return self._function_value(known(value, place), *own, [])
        if numba_knows(value):
            return self.global_name(value, place)
        return self.refuse_unknown(place, value)

    def _call(self, function: ast.expr, arguments: list[Any]) -> ast.Call:
        return ast.copy_location(ast.Call(function, arguments, []), function)

    def _closure(self, name: str, captured: list[str], place: ast.AST) -> ast.expr:
        held = tuple_of(self.names(captured, place), place)
        return self._call(self.global_name(self.program.closure_maker(name), place), [held])

    def _function_value(
        self, node: ast.expr, name: str, spelled: inspect.Signature, captured: list[str]
    ) -> ast.expr:
        required = [each for each in spelled.parameters.values() if each.default is each.empty]
        if len(required) == len(spelled.parameters) or isinstance(node, ast.Lambda):
            return self._closure(name, captured, node)
        code = Snippets(self.scope, node)
        listed = [f"_argument{place}" for place in range(len(required))]
        body = code.statements(f"return FUNCTION({', '.join(listed)})", FUNCTION=node)
        name = self.program.new_name("function")
        self.define(name, [*captured, *map(code.variable, listed)], body, node, Role.LOOP)
        return self._closure(name, captured, node)

    def item(self, node: ast.expr) -> ast.expr:
        """For what goes straight into a container. The container's uses then tell what `[]` holds."""
        if isinstance(node, ast.List) and not node.elts:
            return Snippets(self.scope, node).expression("EMPTY(KIND)", EMPTY=empty, KIND=EMPTY_LIST)
        return node

    def argument(self, node: ast.expr) -> ast.expr:
        """Only here may an inner function be a value: its variables cannot change while the callee runs."""
        if isinstance(node, ast.Lambda) or getattr(node, "id", None) in self.scope.functions:
            return self._function_value(node, *self.inner_function(node))
        if isinstance(node, ast.Starred) and self.is_lazy(node.value):
            return self.refuse(node, *advice.LOOSE_GENERATOR)
        return self.visit(node)

    def inner_function(self, node: ast.expr) -> InnerFunction:
        key = node.id if isinstance(node, ast.Name) else self.program.new_name("function")
        if key not in self._inner:
            definition = as_definition(node) if isinstance(node, ast.Lambda) else self.scope.functions[key]
            captured = self.scope.captured_by([node])
            self._inner[key] = (key, self._signature(definition), captured)
            self.define_function(key, definition, captured, Role.AUTHORS)
        return self._inner[key]

    def _signature(self, definition: ast.FunctionDef) -> inspect.Signature:
        spelled, parameter = definition.args, inspect.Parameter
        positional = [*spelled.posonlyargs, *spelled.args]
        defaults = dict(zip(reversed(positional), reversed(spelled.defaults), strict=False))
        named = zip(spelled.kwonlyargs, spelled.kw_defaults, strict=True)
        defaults |= {each: value for each, value in named if value}
        if definition.decorator_list:
            self.refuse(definition, *advice.INNER_DECORATOR, is_certain=False)
        parameters = []
        for each in parameters_of(spelled):
            found = self.constant(defaults[each]) if each in defaults else known(parameter.empty, each)
            if not found:
                self.refuse(defaults[each], *advice.VARYING_DEFAULT, is_certain=False)
            kind = parameter.POSITIONAL_OR_KEYWORD if each in positional else parameter.KEYWORD_ONLY
            kind = parameter.VAR_POSITIONAL if each is spelled.vararg else kind  # type: ignore[assignment]
            parameters.append(parameter(each.arg, kind, default=found and found.held))
        return inspect.Signature(parameters)

    def define_function(
        self, name: str, definition: ast.FunctionDef, captured: list[str], role: Role
    ) -> None:
        spelled = definition.args
        if spelled.kwarg or (spelled.vararg and spelled.kwonlyargs):
            self.refuse(definition, *advice.MANY_KEYWORDS)
        named = [each.arg for each in (*spelled.posonlyargs, *spelled.args, *spelled.kwonlyargs)]
        rest = spelled.vararg and spelled.vararg.arg
        self.define(name, [*captured, *named], definition.body, definition, role, rest)

    def define(
        self,
        name: str,
        parameters: list[str],
        body: list[ast.stmt],
        place: ast.AST,
        role: Role,
        rest: Any = None,
    ) -> None:
        named = [ast.arg(each) for each in parameters]
        spelled = ast.arguments([], named, rest and ast.arg(rest), [], [], None, [])
        definition = define(name, spelled, self.block(body), place)
        self.program.add(ast.fix_missing_locations(definition), self.file, role)

    def lifted(self, name: str, body: list[ast.stmt], place: ast.AST, role: Role = Role.LOOP) -> ast.expr:
        """A call of a new function with this body, which is yet to be rewritten."""
        name, captured = self.program.new_name(name), self.scope.captured_by(body)
        self.define(name, captured, body, place, role)
        return self._call(self.name(name, place), self.names(captured, place))

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        holder = ast.Module(statements, [])
        self.generic_visit(holder)
        return holder.body


def _is_dotted(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and _is_dotted(node.value))


def _is_read_when_run(owner: Any, attribute: Any) -> bool:
    """A method of a container, or any attribute of an array or of a class of numba's."""
    if isinstance(owner, np.ndarray) or str(getattr(owner, "__module__", "")).startswith("numba"):
        return True
    return inspect.isbuiltin(attribute) and (constants.is_container(owner) or isinstance(owner, tuple | str))
