"""Imports a bundle's entry file, and finds the bots in it. This runs the author's code."""

import builtins
import importlib
import importlib.util
import inspect
import site
import sys
from collections.abc import Callable, Sequence
from functools import partial, update_wrapper
from pathlib import Path
from types import ModuleType
from typing import Any

from sim.declare import Declaration, declaration_of, function_behind
from sim.engine.faults import Fault, FaultKind
from sim.games import game_names
from sim.parameters import Values
from sim.players.bundle import PICKLE
from sim.players.inside.blame import Blame
from sim.players.inside.protocol import MAX_BOTS_IN_BUNDLE, name_problem
from sim.players.inside.restoring import restore
from sim.store.bot_files import ENTRY

_MODULE = "bot"  # whatever the file is called, since its name is no part of the bot's identity
_MARK = "__alea_entry__"
_OWN_PACKAGE = "_own"


class BadBotError(Exception):
    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.fault = Fault(FaultKind.EXCEPTION, message, traceback)


def import_entry(folder: Path, entry: str) -> ModuleType:
    """Import a written bundle. A process can hold only one, for this changes how it imports."""
    if (folder / ENTRY).exists():
        _expose_own_modules(folder)
    path = folder / entry
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    vars(module).update({"__file__": str(path), _MARK: True})
    if entry == PICKLE:
        vars(module).update(restore(path))
        return module
    try:
        source = importlib.util.decode_source(path.read_bytes())
    except (SyntaxError, UnicodeError):
        raise BadBotError(f"{entry}: this is not UTF-8 text. Save it as UTF-8.") from None
    exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    return module


def is_bots_process() -> bool:
    return hasattr(sys.modules.get(_MODULE), _MARK)


def bots_in(module: ModuleType, blame: Blame) -> dict[str, tuple[Callable[..., Any], Declaration]]:
    """The bots that the entry file defines, by name; failing those, the ones that it imports."""
    names: dict[int, str] = {}
    for name, value in list(vars(module).items()):
        if declaration_of(value) and (id(value) not in names or name == getattr(value, "__name__", "")):
            names[id(value)] = name
    functions = {name: vars(module)[name] for name in names.values()}
    functions = {name: value for name, value in functions.items() if not _is_imported(value)} or functions
    if not functions:
        example = f'@bot("{game_names()[0]}")'
        raise BadBotError(f"there is no bot in it. Put {example} above a function of (view, rng).")
    if len(functions) > MAX_BOTS_IN_BUNDLE:
        raise BadBotError(f"it holds over {MAX_BOTS_IN_BUNDLE} bots. Split it.")
    for name, function in functions.items():
        if problem := name_problem(name):
            raise BadBotError(f"{blame.place_of(function)}{problem}. Rename the function.")
        if inspect.isclass(function) and (problem := _class_problem(function)):
            raise BadBotError(f"{blame.place_of(function)}{name} {problem}.")
        if not inspect.isclass(function) and (problem := _signature_problem(function)):
            raise BadBotError(f"{blame.place_of(function)}{name} {problem}. Write def {name}(view, rng).")
    return {name: (value, found) for name, value in functions.items() if (found := declaration_of(value))}


def with_values(bot: Callable[..., Any], values: Values) -> Callable[..., Any]:
    return update_wrapper(partial(bot, **values), bot) if values else bot


def description_of(function: Callable[..., Any]) -> str:
    text = (function_behind(function) if isinstance(function, partial) else function).__doc__
    return inspect.cleandoc(text).split("\n\n")[0][:1000] if isinstance(text, str) else ""


def _is_imported(function: Callable[..., Any]) -> bool:
    home, name = getattr(function, "__module__", _MODULE), getattr(function, "__name__", "")
    return home != _MODULE and getattr(sys.modules.get(home), name, 0) is function


def _class_problem(kind: type) -> str | None:
    if not any("__call__" in vars(base) for base in kind.__mro__):
        return _signature_problem(kind) and "has no way to move. Give it def __call__(self, view, rng)"
    if not _takes(kind):
        return "is made without arguments. Give each argument of its __init__ a default"
    for name, arguments in (("__call__", ("self", "view", "rng")), ("see", ("self", "event"))):
        method = inspect.getattr_static(kind, name, None)
        if inspect.isfunction(method) and (_is_suspended(method) or not _takes(method, *arguments)):
            return f"has a {name} that Alea cannot call. Write def {name}({', '.join(arguments)})"
    return None


def _signature_problem(function: Callable[..., Any]) -> str | None:
    if _is_suspended(function):
        return "must return its move, without async or yield"
    return None if _takes(function, "view", "rng") else "must take two arguments"


def _is_suspended(function: Callable[..., Any]) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function)


def _takes(function: Callable[..., Any], *arguments: str) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*arguments)
    except TypeError:
        return False
    except ValueError:
        pass  # written in C, with no signature to look at
    return True


def _expose_own_modules(folder: Path) -> None:
    """Put the bundle's modules before installed ones, without taking any from code that is not the bot's."""
    libraries = site.getsitepackages()
    first_library = next((at for at, path in enumerate(sys.path) if path in libraries), len(sys.path))
    sys.path.insert(first_library, str(folder))
    own = {path.stem for path in folder.glob("*.py")}
    own |= {path.parent.name for path in folder.glob("*/__init__.py")}
    if clashes := own & {*sys.stdlib_module_names, *sys.modules} - {"sim", _MODULE, "__main__"}:
        package = sys.modules[_OWN_PACKAGE] = ModuleType(_OWN_PACKAGE)
        package.__path__ = [str(folder)]
        builtins.__import__ = partial(_import_own_first, builtins.__import__, clashes, Blame(folder))


def _import_own_first(
    usual_import: Callable[..., ModuleType],
    clashes: set[str],
    blame: Blame,
    name: str,
    globals: dict[str, Any] | None = None,
    locals: object = None,
    fromlist: Sequence[str] | None = (),
    level: int = 0,
) -> ModuleType:
    """For the bot's own code, its `random.py` is `random`; what that lacks comes from the standard one."""
    top = name.partition(".")[0]
    own_name = f"{_OWN_PACKAGE}.{top}"
    importer = globals or {}
    is_asked_by_bot = fromlist != [] and blame.is_own(str(importer.get("__file__")))  # C code passes []
    if level or top not in clashes or not is_asked_by_bot or importer.get("__name__") == own_name:
        return usual_import(name, globals, locals, fromlist, level)
    own = importlib.import_module(own_name)
    if not hasattr(own, "__path__"):
        vars(own).setdefault("__getattr__", partial(_standard_attribute, top))
        if name != top:
            return usual_import(name, globals, locals, fromlist, level)
    module = usual_import(f"{_OWN_PACKAGE}.{name}", globals, locals, fromlist, level)
    return module if fromlist else own


def _standard_attribute(module: str, name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(importlib.import_module(module), name)
