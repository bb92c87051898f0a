"""Hands a bot to numba as it is written, and tells what numba knows by itself."""

import functools
import inspect
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any

from numba.extending import overload

from sim.engine.jit import machine_code
from sim.engine.jit.numba_internals import NumbaError, cpu_target
from sim.engine.jit.translate.syntax.reading import codes_in

_OPTIONS = {"boundscheck": True, "no_cfunc_wrapper": True, "_nrt": True, "error_model": "python"}
_allowed: set[Callable[..., Any]] = set()


def numba_knows(value: object) -> bool:
    if isinstance(value, list | set | dict) or (inspect.isfunction(value) and value in _allowed):
        return False
    cpu_target.typing_context.refresh()
    try:
        cpu_target.typing_context.resolve_value_type(value)
    except (ValueError, NumbaError):
        return False
    return True


def allow_in_compiled_code(function: Callable[..., Any]) -> None:
    """Let an author's ordinary helper functions compile along with the bot, with checked indexing."""
    waiting = [function]
    while waiting:
        candidate = waiting.pop()
        if candidate in _allowed or numba_knows(candidate):
            continue
        _allowed.add(candidate)
        overload(candidate, jit_options=_OPTIONS, strict=False)(machine_code.chooser(candidate))
        waiting.extend(_functions_named_in(candidate))


@functools.cache
def allow_lists_in(helper: Callable[..., Any]) -> None:
    """A game's helpers count no references, which is quicker. For a list, they need a version that does."""

    def needs_counting(*arguments: Any) -> bool:
        models = cpu_target.target_context.data_model_manager
        return any(models[kind].contains_nrt_meminfo() for kind in arguments)

    overload(helper, jit_options=_OPTIONS, strict=False)(machine_code.chooser(helper, needs_counting))
    for inner in _functions_named_in(helper):
        if inner is not helper and numba_knows(inner):
            allow_lists_in(inner)


def _functions_named_in(function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
    names = _names(function.__code__)
    found = [function.__globals__.get(name) for name in names]
    found += [cell.cell_contents for cell in function.__closure__ or ()]
    found += [vars(module).get(name) for module in found if isinstance(module, ModuleType) for name in names]
    functions = filter(inspect.isfunction, found)
    return (each for each in functions if not each.__module__.startswith(("numpy", "numba")))


def _names(code: CodeType) -> set[str]:
    return {name for each in codes_in(code) for name in each.co_names}
