"""All that Alea takes from outside numba's public interface. pyproject.toml pins the version to match."""

import importlib
import pickle
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core import (
    cgutils,
    errors,
    interpreter,
    ir,
    ir_utils,
    serialize,
    typed_passes,
    typeinfer,
    untyped_passes,
)
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.dispatcher import Dispatcher
from numba.core.errors import NotDefinedError, NumbaError, NumbaWarning, TypingError
from numba.core.funcdesc import default_mangler
from numba.core.imputils import RefType, fix_returning_optional, impl_ret_borrowed, iternext_impl
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.context import BaseContext
from numba.core.typing.templates import AttributeTemplate
from numba.core.utils import OPERATORS_TO_BUILTINS
from numba.cpython import hashing  # it defines symbols that kept code may need
from numba.cpython.listobj import ListInstance
from numba.cpython.unicode import _normalize_slice as normalize_slice
from numba.cpython.unicode import _slice_span as slice_span
from numba.cpython.unsafe.numbers import leading_zeros

_helperlib: Any = importlib.import_module("numba._helperlib")
WarningsFixer = errors.WarningsFixer  # type: ignore[attr-defined]
UNDEFINED = types._undef_var
seed_generator = _helperlib.rnd_seed


def generator_addresses() -> tuple[int, int]:
    """Compiled code has its own copies of Python's and NumPy's global generators."""
    return _helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr()


def dump_result(result: CompileResult) -> bytes:
    return bytes(serialize.dumps(result._reduce()))


def load_result(code: bytes) -> CompileResult:
    rtsys.initialize(cpu_target.target_context)
    return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code))


def ignore_cache_option() -> None:
    """An author's @njit(cache=True) would refuse to load where no file can be written."""
    Dispatcher.enable_caching = lambda self: None  # type: ignore[method-assign]


def capacity_of(items: ListInstance) -> Any:
    return items._payload.allocated


def definitions_of(function: Any, name: str) -> list[Any]:
    return function._definitions[name]


def rebuild_definitions(function: Any) -> None:
    function._definitions = ir_utils.build_definitions(function.blocks)


def lacks_a_callee(result: CompileResult) -> bool:
    """Whether a recursive call was typed for a version of a function that never came about."""
    functions = result.library._final_module.functions
    return any(each.is_declaration and each.name.startswith("_ZN") for each in functions)


class InterpreterKeepingTemporaries(interpreter.Interpreter):
    def _remove_unused_temporaries(self) -> None:
        """numba's would also remove the value of `:=`, which is still used."""


class UnoptimisedLibrary(JITCodeLibrary):
    """It makes no machine code, and has no environment of Python objects, so it can give Python no array."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0
