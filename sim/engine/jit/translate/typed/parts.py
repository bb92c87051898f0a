"""Compiles a function only as far as its callers need it.

numba optimises each function together with all that it calls, and makes machine code of it. A translated
bot has dozens of functions, so here that is left to the decision into which they are all linked.
"""

import functools
from types import SimpleNamespace
from typing import Any

from numba.core import cgutils, imputils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.funcdesc import default_mangler


class PartCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        context = self.state.targetctx  # a copy, made for this function
        self.state.library = _PartLibrary(context.codegen(), func.__qualname__)
        context.call_unresolved = functools.partial(_call_by_name, context)
        # A recursive call would put the caller's flags into the callee's name.
        context.mangler = lambda name, kinds, abi_tags=(), uid=None: default_mangler(name, kinds, uid=uid)
        return super().compile_extra(func)


def _call_by_name(context: Any, builder: Any, name: str, signature: Any, args: Any) -> Any:
    """For recursion, where numba would look for the callee's machine code when it runs."""
    convention, returned = context.call_conv, signature.return_type
    callee = cgutils.get_or_insert_function(
        builder.module, convention.get_function_type(returned, signature.args), name
    )
    status, result = convention.call_function(builder, callee, returned, signature.args, args)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return imputils.fix_returning_optional(context, builder, signature, status, result)


def lacks_a_callee(result: Any) -> bool:
    """Whether a recursive call was typed for a version of a function that never came about."""
    return any(
        each.is_declaration and each.name.startswith("_ZN") for each in result.library._final_module.functions
    )


class _PartLibrary(JITCodeLibrary):
    # A part has no environment of Python objects, so it cannot hand an array to Python.
    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0
