"""A bot and all of the author's functions that it reaches, translated into one set of globals."""

import ast
import functools
import inspect
import itertools
import sysconfig
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from numba import types

from sim.engine.jit.numba_internals import lacks_a_callee
from sim.engine.jit.parameters import entry_source
from sim.engine.jit.rngs import RngType
from sim.engine.jit.translate.refusals import CannotCompileError, Refusal
from sim.engine.jit.translate.syntax import advice, constants, stand_ins
from sim.engine.jit.translate.syntax.nodes import NodeRewriter
from sim.engine.jit.translate.syntax.reading import definition_of
from sim.engine.jit.translate.syntax.scopes import loaded_in
from sim.engine.jit.translate.typed import closures
from sim.engine.jit.translate.typed.explaining import RefusedError, described
from sim.engine.jit.translate.typed.inference import Facts, Role
from sim.engine.jit.translate.typed.pipeline import dispatcher_of
from sim.engine.jit.translate.untranslated import allow_lists_in, numba_knows
from sim.engine.jit.views import ViewType

_MOST_ATTEMPTS = 3
_STAND_IN = "<stand-in>"  # as a file's name
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib"))
Translation = tuple[str, inspect.Signature]


class Program:
    """Making one reads the source only, which is quick."""

    def __init__(self, bot: Callable[..., Any], parameters: Sequence[str] = ()) -> None:
        self.refusals: list[Refusal] = []
        self.needs_translation = False  # numba is sure to refuse the bot as it is written
        self._place = bot.__code__.co_filename, bot.__code__.co_firstlineno
        self._numbers = itertools.count()
        # Kept machine code imports the module that its functions' globals name.
        self._globals: dict[str, Any] = {"__name__": "builtins"}
        self._names: dict[int, str] = {}
        self._builders: dict[int, tuple[Any, str]] = {}
        self._translations: dict[Any, Translation] = {}
        self._definitions: list[tuple[ast.FunctionDef, str, Facts]] = []
        try:
            self._entry = self._translate_bot(bot, parameters)
        except MemoryError:
            raise
        except Exception:  # reading a global may run any code of the author's
            self.refusals, self.needs_translation = [self.unexplained()], False

    def _translate_bot(self, bot: Callable[..., Any], parameters: Sequence[str]) -> str:
        own = self.translation_of(bot)
        if own and len(own[1].parameters) == 2:
            return own[0]
        # Its other defaults are filled in where it is called.
        return self._add_source(entry_source(parameters), {"BOT": bot}, *self._place)

    def unexplained(self) -> Refusal:
        cause = "Alea could not translate it, and cannot tell which line is the cause"
        rewrite = "Take parts out until it compiles, and write that part more simply"
        return Refusal(*self._place, cause, rewrite)

    def compiled(self, view: ViewType, unique_name: str, values: Sequence[Any] = ()) -> Any:
        """The translated bot, which compiled code can call. Raises CannotCompileError."""
        if self.refusals:
            raise CannotCompileError(self.refusals)
        for value in self._globals.values():
            if inspect.isfunction(value) and value.__module__.startswith("sim.games."):
                allow_lists_in(value)
        for _ in range(_MOST_ATTEMPTS):
            result = self._attempt((view, RngType(), *values), unique_name)
            guessed_wrong = [
                facts.learn_from(self._globals[each.name]) for each, _, facts in self._definitions
            ]
            if not any(guessed_wrong) and not lacks_a_callee(result):
                break
        else:
            cause = "its functions call each other with values whose kinds keep changing"
            self._refuse(cause, "Pass and return one kind of value, such as 0.0 in place of 0")
        answer = result.signature.return_type
        if not isinstance(answer.type if isinstance(answer, types.Optional) else answer, types.Integer):
            cause = f"a move is an int, but the bot returns {described(answer)}"
            self._refuse(cause, "Return one of `view.legal` on every path")
        return self._globals[self._entry]

    def _refuse(self, cause: str, rewrite: str) -> NoReturn:
        raise CannotCompileError([Refusal(*self._place, cause, rewrite)])

    def _attempt(self, arguments: tuple[Any, ...], unique_name: str) -> Any:
        for definition, file, facts in self._definitions:
            exec(compile(ast.Module([definition], []), file, "exec", dont_inherit=True), self._globals)
            function = self._globals[definition.name]
            function.__qualname__ = f"{unique_name}.{definition.name}"  # see `machine_code.renamed`
            self._globals[definition.name] = dispatcher_of(function, facts)
        try:
            return closures.compiled_for(self._globals[self._entry], arguments)
        except RefusedError as error:
            raise CannotCompileError(error.refusals) from error

    def new_name(self, name: str) -> str:
        return f"{name}__{next(self._numbers)}"

    def add(self, definition: ast.FunctionDef, file: str, role: Role) -> None:
        self._definitions.append((definition, file, Facts(role)))

    def name_for(self, value: Any) -> str:
        """Of a global that numba can use as it is."""
        if id(value) not in self._names:
            self._names[id(value)] = self.new_name("value")
            self._globals[self._names[id(value)]] = value
        return self._names[id(value)]

    def closure_maker(self, name: str) -> Any:
        return closures.closure_maker(lambda: self._globals[name])

    def is_authors(self, function: Any) -> bool:
        if not inspect.isfunction(function) or numba_knows(function):
            return False
        file = function.__code__.co_filename
        is_library = file.startswith((*_LIBRARIES, "<frozen")) or str(function.__module__).startswith("sim.")
        return file in (self._place[0], stand_ins.__file__) or not is_library

    def translation_of(self, function: Any) -> Translation | None:
        """The new name and the parameters of one of the author's functions. None for any other value."""
        is_cached = isinstance(function, functools._lru_cache_wrapper) and not numba_knows(function)
        function = function.__wrapped__ if is_cached else function
        if not self.is_authors(function):
            return None
        if function not in self._translations:
            name = self.new_name(function.__code__.co_name.strip("<>"))
            self._translations[function] = name, inspect.signature(function, follow_wrapped=False)
            self._translate(function, name, is_cached)
        return self._translations[function]

    def _translate(self, function: Callable[..., Any], name: str, is_cached: bool) -> None:
        code = function.__code__
        place = code.co_filename, code.co_firstlineno
        if not (definition := definition_of(function)):
            cause = f"the source of `{code.co_name}` cannot be read"
            self.refusals.append(Refusal(*place, cause, advice.NO_SOURCE))
            return
        if is_cached and any(each.id == code.co_name for each in loaded_in(definition.body)):
            cause = f"compiled code keeps no cache, which `{code.co_name}` needs since it calls itself"
            self.refusals.append(Refusal(*place, cause, "Fill a list or a dict in a loop"))
        names = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
        if code.co_filename == stand_ins.__file__:
            self._rewrite(name, definition, _STAND_IN, names, Role.MAKER)
        else:
            self._rewrite(name, definition, code.co_filename, names, Role.AUTHORS)

    def _rewrite(
        self, name: str, definition: ast.FunctionDef, file: str, names: Mapping[str, Any], role: Role
    ) -> None:
        rewriter = NodeRewriter(self, definition, file, names)
        for target in rewriter.scope.escaping:
            rewriter.refuse(target, *advice.ESCAPING_NAME, is_certain=False)
        rewriter.define_function(name, definition, [], role)

    def builder_of(self, container: Any, file: str, line: int) -> str:
        """The name of a function that makes this constant. Raises NotConstantError."""
        if id(container) not in self._builders:
            builder, was_needed = constants.Builder(container), self.needs_translation
            name = self._add_source(builder.source, builder.globals, file, line)
            self._builders[id(container)] = container, name
            self.needs_translation = was_needed  # numba takes a long tuple, but not the code that builds it
        return self._builders[id(container)][1]

    def _add_source(self, source: str, names: Mapping[str, Any], file: str, line: int) -> str:
        """Add a function that counts as being on that line of the author's."""
        (definition,) = ast.parse(source).body
        assert isinstance(definition, ast.FunctionDef)
        for node in ast.walk(definition):
            ast.copy_location(node, ast.Pass(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0))
        name = self.new_name(definition.name)
        self._rewrite(name, definition, file, names, Role.LOOP)
        return name
