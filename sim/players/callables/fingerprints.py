"""Hashes the code and the values that a bot uses, so that two processes can compare their copies of it."""

import dataclasses
import dis
import enum
import functools
import hashlib
import re
import sys
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from importlib.machinery import SourceFileLoader
from pathlib import PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from sim.declare import declaration_of
from sim.engine.jit.translate.syntax.reading import codes_in
from sim.players.callables.reading import own_values

_DEEPEST = 20
_NUMBERS = int | float | complex | Fraction | Decimal | np.generic
_SIMPLE = _NUMBERS | str | bytes | range | array | re.Pattern | PurePath | None
_READS_OF_GLOBALS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")


class Fingerprints:
    """`code` and `values` are by the names that the author knows, such as `score` or `SETTINGS.depth`.

    What is named in `left_out` is passed over. Of a library's object, only its type counts.
    """

    def __init__(
        self,
        bot: Callable[..., Any],
        name: str,
        is_own: Callable[[str], bool],
        left_out: Collection[str] = (),
    ) -> None:
        self.code: dict[str, str] = {}
        self.values: dict[str, str] = {}
        self.functions: list[FunctionType] = []
        self._is_own, self._left_out = is_own, left_out
        self._names: set[str] = set()  # all that the code so far mentions
        self._modules: set[str] = set()
        self._holders: dict[int, tuple[str, object]] = {}  # whose attributes count, once the code names them
        self._seen: set[tuple[int, str]] = set()
        self._waiting = deque[tuple[str, object]]([(name, bot)])
        while self._waiting:
            label, value = self._waiting.popleft()
            _add(self.values, label, self._described(value, label))
            if not self._waiting:
                self._follow_attributes()

    def _follow(self, holder: object, prefix: str, values: Mapping[str, object]) -> None:
        for name, value in values.items():
            if name not in self._left_out and (id(holder), name) not in self._seen:
                self._seen.add((id(holder), name))
                self._waiting.append((prefix + name, value))

    def _follow_attributes(self) -> None:
        for label, holder in self._holders.values():
            attributes = _attributes_of(holder)
            used = {
                name: value
                for name, value in sorted(attributes.items())
                if (isinstance(value, FunctionType) if name.startswith("__") else name in self._names)
            }
            self._follow(vars(holder) if isinstance(holder, ModuleType) else holder, f"{label}.", used)

    def _described(self, value: Any, label: str, depth: int = 0) -> object:
        inner = functools.partial(self._described, label=label, depth=depth + 1)
        if depth > _DEEPEST:
            return None
        if isinstance(value, enum.Enum):
            return value.name, inner(value.value)
        if isinstance(value, _SIMPLE):
            return hex(value) if type(value) is int else repr(value)
        if isinstance(value, np.ndarray):
            return _described_array(value) if not value.dtype.hasobject else inner(value.tolist())
        if isinstance(value, dict | MappingProxyType):
            grows = isinstance(value, defaultdict)  # reading it adds entries
            items = [item for item in value.items() if not (grows and _is_blank(item[1]))]
            return sorted(repr(inner(item)) for item in items)
        if isinstance(value, set | frozenset):
            return sorted(repr(inner(item)) for item in value)
        if isinstance(value, tuple | list | deque | bytearray):
            return [inner(item) for item in value]
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars
            return value.co_code, value.co_exceptiontable, value.co_argcount, names, inner(value.co_consts)
        if isinstance(value, FunctionType) and self._is_own(value.__code__.co_filename):
            self._follow_function(value, label)
            return "function", declaration_of(value)
        if isinstance(value, functools.partial):
            return inner((value.func, value.args, value.keywords))
        if isinstance(value, MethodType):
            return inner((value.__func__, value.__self__))
        if isinstance(value, property):
            return inner(value.fget)
        if isinstance(value, staticmethod | classmethod) or "__wrapped__" in getattr(value, "__dict__", ()):
            return inner(value.__wrapped__)
        return self._described_object(value, label)

    def _described_object(self, value: object, label: str) -> str:
        if isinstance(value, ModuleType):
            if self._is_own(str(vars(value).get("__file__"))):
                self._holders.setdefault(id(value), (label, value))
            return "module"
        kind = value if isinstance(value, type) else type(value)
        for base in filter(self._is_own_class, kind.__mro__):
            self._holders.setdefault(id(base), (base.__name__, base))
        if kind is not value and (self._is_own_class(kind) or kind is SimpleNamespace):
            self._holders.setdefault(id(value), (label, value))
            return kind.__name__
        return str(getattr(value, "__name__", kind.__name__)) if callable(value) else kind.__name__

    def _is_own_class(self, kind: type) -> bool:
        file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        return kind.__module__ in self._modules or (file is not None and self._is_own(file))

    def _follow_function(self, function: FunctionType, label: str) -> None:
        scope = function.__globals__
        # `python -O` and pytest compile the same file to other code.
        if not sys.flags.optimize and isinstance(scope.get("__loader__"), SourceFileLoader | None):
            _add(self.code, label, self._described(function.__code__, label))
        if id(function) in self._holders:
            return
        self._holders[id(function)] = label, function
        self.functions.append(function)
        self._modules.add(scope.get("__name__", ""))
        codes = list(codes_in(function.__code__))
        self._names.update(name for code in codes for name in code.co_names)
        self._follow(function, f"{label}.", own_values(function))
        # `co_names` also has attributes, and `view.scores` is no use of a variable `scores`.
        steps = (step for code in codes for step in dis.get_instructions(code))
        names = sorted({step.argval for step in steps if step.opname in _READS_OF_GLOBALS})
        self._follow(scope, "", {name: scope[name] for name in names if name in scope and name[:2] != "__"})


def _add(hashes: dict[str, str], label: str, description: object) -> None:
    hashes[label] = hashlib.sha256(repr((hashes.get(label), description)).encode()).hexdigest()[:16]


def _attributes_of(holder: Any) -> Mapping[str, object]:
    if dataclasses.is_dataclass(holder) and not isinstance(holder, type):  # it may have slots
        return {field.name: getattr(holder, field.name, None) for field in dataclasses.fields(holder)}
    return getattr(holder, "__dict__", {})


def _described_array(values: np.ndarray) -> object:
    if values.dtype.kind == "f":  # the last digits of a computed array depend on the number of threads
        with np.errstate(all="ignore"):
            values = values.astype(np.float32)
    return values.shape, values.dtype.str, hashlib.sha256(values.tobytes()).hexdigest()


def _is_blank(value: object) -> bool:
    return isinstance(value, int | float | str | tuple | list | set | dict) and not value
