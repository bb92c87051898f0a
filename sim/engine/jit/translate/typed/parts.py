"""Compiles a function only as far as its callers need it.

numba optimises each function together with all that it calls, and makes machine code of it. A translated
bot has dozens of functions, so here that is left to the decision into which they are all linked.
"""

import functools
from typing import Any

from sim.engine.jit.numba_internals import (
    Compiler,
    UnoptimisedLibrary,
    cgutils,
    default_mangler,
    fix_returning_optional,
)


class PartCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        context = self.state.targetctx  # a copy, made for this function
        self.state.library = UnoptimisedLibrary(context.codegen(), func.__qualname__)
        context.call_unresolved = functools.partial(_call_by_name, context)
        # A recursive call would put the caller's flags into the callee's name.
        context.mangler = lambda name, kinds, abi_tags=(), uid=None: default_mangler(name, kinds, uid=uid)
        return super().compile_extra(func)


def _call_by_name(context: Any, builder: Any, name: str, signature: Any, args: Any) -> Any:
    """For recursion, where numba would look for the callee's machine code when it runs."""
    convention, returned = context.call_conv, signature.return_type
    function_type = convention.get_function_type(returned, signature.args)
    callee = cgutils.get_or_insert_function(builder.module, function_type, name)
    status, result = convention.call_function(builder, callee, returned, signature.args, args)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return fix_returning_optional(context, builder, signature, status, result)
