"""Packs a bot as it is in memory into a bundle: its code, the values that it uses, and its source lines.

Only a host unpickles it, with `sim.players.inside.restoring`.
"""

import dis
import functools
import io
import linecache
import os
import pickle
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from sim.declare import function_behind
from sim.engine.jit.translate.syntax.reading import codes_in
from sim.errors import BotLoadError
from sim.players.bundle import PICKLE, Bundle, read_bundle
from sim.players.callables.reading import is_compiled_as_written, own_values
from sim.players.confine.readable import bots_can_read
from sim.players.inside import restoring
from sim.store.bot_files import ENTRY

_CACHED = type(functools.cache(len))


def capture(bot: Callable[..., Any], name: str) -> Bundle:
    stream = io.BytesIO()
    pickler = _Pickler(stream, bot)
    try:
        pickler.dump((name, bot))
        # Of the author's modules, only what the code names is sent. That may be more code.
        while attributes := pickler.take_named_attributes():
            pickler.dump(attributes)
        pickler.dump([])
    except Exception as error:  # pickling runs the code of any library
        raise BotLoadError(
            f"{name} plays in a process of its own, and {_culprit(bot, pickler)} cannot be copied to it "
            f"({error}). Keep that value out of the bot. If it is a file, read it into a variable first."
        ) from None
    return Bundle({**pickler.files, PICKLE: stream.getvalue()}, PICKLE)


def _culprit(bot: Callable[..., Any], failed: "_Pickler") -> str:
    """The innermost variable that cannot be pickled."""
    for name, value in reversed(failed.variables):
        if not isinstance(value, FunctionType | ModuleType | type):
            try:
                _Pickler(io.BytesIO(), bot).dump(value)
            except Exception:
                return f"the value of `{name}`"
    return "a value that it holds"


class _Call:
    """Is unpickled as the result of the call."""

    def __init__(self, function: Callable[..., Any], *arguments: object) -> None:
        self.function, self.arguments = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


class _Pickler(cloudpickle.Pickler):
    """A host imports installed libraries. All other code is the author's, and is copied."""

    def __init__(self, stream: io.BytesIO, bot: Callable[..., Any]) -> None:
        super().__init__(stream)
        self.files: dict[str, bytes] = {}
        self.variables: list[tuple[str, object]] = []
        function = function_behind(bot)
        self._home = function.__code__.co_filename if function else ""
        self._folder: str | None = None
        if Path(self._home).name == ENTRY:
            with suppress(BotLoadError):  # most bots need no file once they are imported
                self._folder = str(Path(self._home).parent)
                self.files = dict(read_bundle(self._folder).files)
        self._file_names: dict[tuple[str, bytes | str], str] = {}
        self._stand_ins: dict[int, _Call] = {}
        self._namespaces: dict[int, dict[str, Any]] = {}  # those that the code may look up names in
        self._names: set[str] = set()
        self._sent: set[tuple[int, str]] = set()
        self._is_own_file = functools.cache(self._is_authors)

    def take_named_attributes(self) -> list[tuple[_Call, str, object]]:
        attributes = []
        for key, namespace in self._namespaces.items():
            for name in sorted(self._names & namespace.keys()):
                if (key, name) not in self._sent:
                    self._sent.add((key, name))
                    self.variables.append((f"{namespace.get('__name__')}.{name}", namespace[name]))
                    attributes.append((self._stand_in(namespace), name, namespace[name]))
        return attributes

    def persistent_id(self, value: object) -> tuple[str, bool] | None:
        """A path into the bot's folder leads into the host's copy of that folder."""
        if self._folder and isinstance(value, str | PurePath):
            text = str(value)
            if f"{text}{os.sep}".startswith(f"{self._folder}{os.sep}"):
                return text[len(self._folder) + 1 :], isinstance(value, PurePath)
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return self._reduce_code(value)
        if isinstance(value, ModuleType) and self._is_own(value):
            self._namespaces[id(vars(value))] = vars(value)
            return self._stand_in(vars(value)).__reduce__()
        if isinstance(value, _CACHED) and self._is_own(sys.modules.get(value.__module__)):
            return restoring.cached, (value.__wrapped__, value.cache_parameters()), _attributes_of(value)
        if isinstance(value, MethodType | BuiltinMethodType):
            name = getattr(value, "__name__", "")
            for library in (random, np.random):  # a copy of a global generator would not be seeded
                if getattr(library, name, None) is value:
                    return getattr, (library, name)
        if isinstance(value, io.IOBase) and not isinstance(value, io.StringIO | io.BytesIO):
            if value in (sys.stdout, sys.stderr):
                return getattr, (sys, "stdout")
            raise pickle.PicklingError("it holds a file object")
        if isinstance(value, FunctionType) and self._is_own_file(value.__code__.co_filename):
            self._note_function(value)
        if isinstance(value, FunctionType | type):
            module = sys.modules.get(value.__module__)
            if module and self._is_own(module):
                with _by_value(module):
                    return super().reducer_override(value)
        elif self._is_own(sys.modules.get(type(value).__module__)):
            attributes = getattr(value, "__dict__", {}).items()
            self.variables += [(f"{type(value).__name__}.{name}", held) for name, held in attributes]
        return super().reducer_override(value)

    def _is_authors(self, file: str) -> bool:
        return file == self._home or not (file.startswith("<frozen") or bots_can_read(Path(file)))

    def _is_own(self, module: ModuleType | None) -> bool:
        if module is None or module.__name__ == "__main__":
            return True
        if file := vars(module).get("__file__"):
            return file.endswith(".py") and self._is_own_file(file)
        if folders := list(vars(module).get("__path__", ())):
            return self._is_own_file(folders[0])
        return module.__spec__ is None and "." not in module.__name__  # made by hand

    def _stand_in(self, namespace: dict[str, Any]) -> _Call:
        name = str(namespace.get("__name__", "__main__"))
        new = _Call(restoring.module, len(self._stand_ins), name, namespace.get("__package__"))
        return self._stand_ins.setdefault(id(namespace), new)

    def _note_function(self, function: FunctionType) -> None:
        # In the host too, a module and its functions share their variables.
        scope = function.__globals__
        self.globals_ref.setdefault(id(scope), _Call(vars, self._stand_in(scope)))
        self.variables += own_values(function).items()
        for code in codes_in(function.__code__):
            self._names.update(code.co_names, _strings_in(code.co_consts))  # for `getattr`
            if "globals" in code.co_names:
                self._namespaces[id(scope)] = scope
            self.variables += [(name, scope[name]) for name in code.co_names if name in scope]
            for instruction in dis.get_instructions(code):
                module = sys.modules.get(instruction.argval) if instruction.opname == "IMPORT_NAME" else None
                if module and self._is_own(module):
                    self._namespaces[id(vars(module))] = vars(module)

    def _reduce_code(self, code: CodeType) -> tuple[Any, ...]:
        file = code.co_filename
        is_generated = file == "<string>" != self._home  # as the methods of a dataclass are
        if self._is_own_file(file) and not is_generated:
            file = self._file_name(code)
        _, fields = self.dispatch_table[CodeType](code)
        return restoring.code_in, (file, fields)

    def _file_name(self, code: CodeType) -> str:
        """Of the file in the bundle that holds the code's source, for tracebacks and for the compiler."""
        path, function = Path(code.co_filename), code.co_qualname.partition(".")[0].strip("<>")
        if not os.path.isfile(path):  # noqa: PTH113  (it never raises)
            stem, source = f"cell_{function}", "".join(linecache.getlines(code.co_filename)).encode()
        elif is_compiled_as_written(code, source := path.read_bytes()):
            is_in_folder = self._folder and path.is_relative_to(self._folder)
            stem = path.relative_to(self._folder or "").as_posix()[:-3] if is_in_folder else path.stem
        else:
            stem, source = f"{path.stem}_before_editing", b""
        key = code.co_filename, source or function
        if key not in self._file_names:
            while self.files.setdefault(f"{stem}.py", source) != source:
                stem += "_"
            self._file_names[key] = f"{stem}.py"
        return self._file_names[key]


def _strings_in(constants: Iterable[object]) -> Iterator[str]:
    for constant in constants:
        if isinstance(constant, tuple | frozenset):
            yield from _strings_in(constant)
        elif isinstance(constant, str):
            yield constant


def _attributes_of(cached: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(cached).items() if name != "cache_parameters"}


@contextmanager
def _by_value(module: ModuleType) -> Iterator[None]:
    """cloudpickle's list is global, and the user may have a use for it too."""
    was_listed = module.__name__ in cloudpickle.list_registry_pickle_by_value()
    cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        if not was_listed:
            cloudpickle.unregister_pickle_by_value(module)
