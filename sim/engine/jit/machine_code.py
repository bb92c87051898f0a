"""Compiles a function for one signature, and keeps the machine code."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.extending import overload, overload_method

from sim.engine import compilable
from sim.engine.jit import code_cache, intrinsics  # noqa: F401  (`intrinsics` registers itself)
from sim.engine.jit.game_refusals import refusals_told_by_line
from sim.engine.jit.numba_internals import CompileResult, cpu_target, dump_result, load_result

# Reference counting would cost more than the rules do, and they never allocate.
LEAN = {"_nrt": False, "error_model": "numpy"}
INLINED: dict[str, Any] = {"jit_options": {"forceinline": True}, "strict": False}  # for `overload`
Implementation = Callable[..., Any] | None


def chooser(implementation: Callable[..., Any], fits: Callable[..., bool] | None = None) -> Any:
    """What numba's `overload` asks for: a function from argument types to `implementation`, or None."""

    def choose(*args: Any, **kwargs: Any) -> Implementation:
        return implementation if fits is None or fits(*args) else None

    choose.__signature__ = inspect.signature(implementation)  # type: ignore[attr-defined]
    return choose


def method_of(kind: type, options: dict[str, Any] = INLINED) -> Callable[[Callable[..., Any]], Any]:
    """In compiled code, the decorated function is a method of that numba type."""
    return lambda body: overload_method(kind, body.__name__, **options)(chooser(body))


def _register(function: Callable[..., Any], implementation: Callable[..., Any], inline: bool) -> None:
    options = {**LEAN, "forceinline": inline, "boundscheck": False, "no_cfunc_wrapper": True}
    overload(function, jit_options=options, strict=False)(chooser(implementation))


compilable.register_with(_register)


class Compiled:
    """Machine code for one signature. Calling it checks no types."""

    def __init__(self, result: CompileResult, dispatcher: Any = None, code: bytes | None = None) -> None:
        self._result = result
        self._dispatcher = dispatcher  # owns the code of a fresh compilation
        self._code = code  # numba cannot write out again what it has loaded
        self.call: Callable[..., Any] = result.entry_point
        self.address: int = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)

    def dump(self) -> bytes | None:
        """None where the code points into this process, as it does at a global array above 1 MB."""
        if self._code is None and not self._result.library.has_dynamic_globals:
            self._code = dump_result(self._result)
        return self._code

    @classmethod
    def load(cls, code: bytes) -> "Compiled":
        """This unpickles: `code` comes from the project's cache, or stays in its own bot's process."""
        return cls(load_result(code), code=code)


def renamed(function: Callable[..., Any], name: str) -> Callable[..., Any]:
    """Symbols are named after functions; two of one name from different launches would be mixed up."""
    copy = FunctionType(
        function.__code__, function.__globals__, name, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = name
    return copy


def compile_now(function: Callable[..., Any], name: str, signature: Any, **options: Any) -> Compiled:
    dispatcher = numba.njit(signature, no_cfunc_wrapper=True, **options)(renamed(function, name))
    (result,) = dispatcher.overloads.values()
    return Compiled(result, dispatcher)


@functools.cache
def _machine() -> str:
    target = (numba.__version__, np.__version__, cpu_target.target_context.codegen().magic_tuple())
    return hashlib.sha256(repr(target).encode()).hexdigest()[:12]


def kept(name: str, make: Callable[[], Compiled]) -> Compiled:
    """The code kept under `name`, or else newly made and kept."""
    file = f"{name}-{_machine()}"
    if code := code_cache.read(file):
        return Compiled.load(code)
    with code_cache.making(file):
        if code := code_cache.read(file):
            return Compiled.load(code)
        compiled = make()
        if code := compiled.dump():
            code_cache.write(file, code)
    return compiled


def kernel(
    function: Callable[..., Any], *arguments: Any, tag: str = "", **options: Any
) -> Callable[..., Any]:
    """Compile one of the project's own functions. `tag` tells apart the closures of one function."""
    source = hashlib.sha256(Path(function.__code__.co_filename).read_bytes() + tag.encode())
    name = f"{function.__name__}_{source.hexdigest()[:12]}"

    def make() -> Compiled:
        from sim.engine.jit import sequences  # noqa: F401  (a game's rules may use `bits.members`)

        with refusals_told_by_line():
            return compile_now(function, name, arguments, **{**LEAN, **options})

    compiled = kept(name, make)
    _alive.append(compiled)
    return compiled.call


_alive: list[Compiled] = []


def array(dtype: Any, dimensions: int = 1) -> Any:
    """The numba type of a contiguous array."""
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")
