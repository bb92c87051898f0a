"""Rebuilds a bot that was captured from memory. This runs the author's code, so only a host may do it.

The pickle calls the other functions here. A host's working folder is its copy of the bundle.
"""

import functools
import io
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any


def restore(file: Path) -> dict[str, Callable[..., Any]]:
    """The bot, under its name."""
    unpickler = _Unpickler(io.BytesIO(file.read_bytes()))
    name, bot = unpickler.load()
    while attributes := unpickler.load():
        for holder, attribute, value in attributes:
            setattr(holder, attribute, value)
    return {name: bot}


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, place: tuple[str, bool]) -> Path | str:
        name, is_path = place
        return Path.cwd() / name if is_path else str(Path.cwd() / name)


@functools.cache
def module(number: int, name: str, package: str | None) -> ModuleType:
    """An empty stand-in for one of the author's modules. Two of them may have the same name."""
    stand_in = ModuleType(name)
    stand_in.__package__ = package
    sys.modules.setdefault(name, stand_in)
    return stand_in


def code_in(file: str, fields: tuple[Any, ...]) -> CodeType:
    return CodeType(*fields).replace(co_filename=file if file.startswith("<") else str(Path.cwd() / file))


def cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)
