"""How numba compiles a translated function: with `inference`, and with copies where types were widened."""

from typing import Any

import numba
from numba import types

from sim.engine.jit.numba_internals import (
    DefaultPassBuilder,
    FunctionPass,
    InterpreterKeepingTemporaries,
    NumbaWarning,
    WarningsFixer,
    ir,
    ir_utils,
    rebuild_definitions,
    register_pass,
    typed_passes,
    untyped_passes,
)
from sim.engine.jit.translate.typed import explaining
from sim.engine.jit.translate.typed.conversions import needs_copy, widened
from sim.engine.jit.translate.typed.explaining import RefusedError
from sim.engine.jit.translate.typed.inference import Facts, Inferer, Role, is_translated
from sim.engine.jit.translate.typed.kinds import EMPTY_LIST, TYPING, TableType, are_like_containers
from sim.engine.jit.translate.typed.optionals import truth
from sim.engine.jit.translate.typed.parts import PartCompiler


def dispatcher_of(function: Any, facts: Facts) -> Any:
    function.facts = facts
    return numba.njit(
        function,
        pipeline_class=_Pipeline,
        boundscheck=True,
        error_model="python",
        forceinline=facts.role is not Role.AUTHORS,
        no_cfunc_wrapper=True,
        no_cpython_wrapper=True,
        _nrt=True,
    )


class _Pipeline(PartCompiler):
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        own = {
            untyped_passes.TranslateByteCode: _ReadByteCode,
            typed_passes.NopythonTypeInference: _InferTypes,
        }
        passes.passes = [(own.get(step, step), name) for step, name in passes.passes]
        passes.add_pass_after(_CopyWidened, typed_passes.PreLowerStripPhis)
        passes.finalize()
        return [passes]

    def compile_extra(self, func: Any) -> Any:
        try:
            return super().compile_extra(func)
        except (RefusedError, MemoryError):
            raise
        except Exception as error:
            raise RefusedError([explaining.unexplained(error, func)]) from error


@register_pass(mutates_CFG=True, analysis_only=False)
class _ReadByteCode(untyped_passes.TranslateByteCode):
    _name = "read_translated_bytecode"

    def run_pass(self, state: Any) -> bool:
        state.func_ir = InterpreterKeepingTemporaries(state.func_id).interpret(state.bc)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _InferTypes(FunctionPass):
    _name = "infer_translated_types"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        for block in function.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                if isinstance(assignment.value, ir.Global) and assignment.value.name == "bool":  # of a branch
                    assignment.value.value = truth
        inferer = Inferer(function, WarningsFixer(NumbaWarning))
        with TYPING.callstack.register(state.targetctx.target, inferer, function.func_id, state.args):
            for index, (name, kind) in enumerate(zip(function.arg_names, state.args, strict=True)):
                inferer.seed_argument(name, index, kind)
            inferer.build_constraint()
            if refusals := explaining.refusals(inferer, inferer.failures()):
                raise RefusedError(refusals)
            state.typemap, state.return_type, state.calltypes = inferer.unify()
        state.typing_errors = None
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class _CopyWidened(FunctionPass):
    _name = "copy_widened_values"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        copier = _Copier(state)
        for block in state.func_ir.blocks.values():
            block.body = [new for statement in block.body for new in copier.statements_for(statement)]
        rebuild_definitions(state.func_ir)
        return True


class _Copier:
    def __init__(self, state: Any) -> None:
        self._types, self._calls, self._arguments = state.typemap, state.calltypes, state.args
        self._added: list[ir.Stmt] = []

    def statements_for(self, statement: ir.Stmt) -> list[ir.Stmt]:
        self._added = []
        if isinstance(statement, ir.Assign):
            self._fit_parts(statement)
            self._fit_result(statement)
        return [*self._added, statement]

    def _fit_parts(self, assignment: ir.Assign) -> None:
        value, target = assignment.value, self._types[assignment.target.name]
        match getattr(value, "op", ""):
            case "build_list":
                value.items = [self._fitted(item, target.dtype) for item in value.items]
            case "build_tuple" if isinstance(target, types.BaseTuple):
                value.items = list(map(self._fitted, value.items, target))
            case "call" if (
                not value.kws and not value.vararg and len(self._calls[value].args) == len(value.args)
            ):
                value.args = list(map(self._fitted, value.args, self._calls[value].args))

    def _fit_result(self, assignment: ir.Assign) -> None:
        value, target = assignment.value, self._types[assignment.target.name]
        if getattr(value, "op", "") == "cast":
            value.value = self._fitted(value.value, target)
        elif isinstance(value, ir.Var):
            assignment.value = self._fitted(value, target)
        elif self._callee(value) in ("empty", "new_set_for") and isinstance(target, types.List | TableType):
            self._calls[value] = self._calls.pop(value).replace(return_type=target)
        elif (source := self._natural_type(value)) is not None and needs_copy(source, target):
            natural = self._variable(assignment.target, source, value)
            assignment.value = self._fitted(natural, target, self._is_new(value))

    def _callee(self, value: Any) -> str:
        kind = self._types[value.func.name] if getattr(value, "op", "") == "call" else None
        return explaining.name_of(kind) if isinstance(kind, types.Function | types.BoundFunction) else ""

    def _natural_type(self, value: Any) -> Any:
        if isinstance(value, ir.Arg):
            return self._arguments[value.index]
        if not isinstance(value, ir.Expr):
            return None
        if signature := self._calls.get(value):
            return signature.return_type
        if value.op == "pair_first":
            return self._types[value.value.name].first_type
        if value.op == "getattr":
            return TYPING.resolve_getattr(self._types[value.value.name], value.attr)
        if value.op == "static_getitem":
            return TYPING.resolve_static_getitem(self._types[value.value.name], value.index).return_type
        return None

    def _is_new(self, value: Any) -> bool:
        """Whether nothing else can refer to the container that this gives."""
        match getattr(value, "op", ""):
            case "binop":
                return True
            case "getitem" | "static_getitem":
                return isinstance(self._calls.get(value) and self._calls[value].args[1], types.SliceType)
            case "call" if is_translated(callee := self._types[value.func.name]):
                return callee.dispatcher.py_func.facts.role is Role.MAKER
        return self._callee(value) in ("copy", "union", "intersection", "difference")

    def _fitted(self, variable: ir.Var, target: Any, is_new: bool = False) -> ir.Var:
        source = self._types[variable.name]
        if not needs_copy(source, target):
            return variable
        if _shares_container(source, target, is_new):
            raise RefusedError([explaining.shared_container(variable.loc, source, target)])
        kind = TYPING.resolve_value_type(widened)
        signature = kind.get_call_type(TYPING, (source,), {})
        function = self._variable(variable, kind, ir.Global("widened", widened, variable.loc))
        call = ir.Expr.call(function, [variable], (), variable.loc)
        self._calls[call] = signature.replace(return_type=target)
        return self._variable(variable, target, call)

    def _variable(self, beside: ir.Var, kind: Any, value: Any) -> ir.Var:
        variable = ir.Var(beside.scope, ir_utils.mk_unique_var("$widened"), beside.loc)
        self._types[variable.name] = kind
        self._added.append(ir.Assign(value, variable, beside.loc))
        return variable


def _shares_container(source: Any, target: Any, is_new: bool) -> bool:
    """Whether the conversion would copy a list or a table that something else may refer to."""
    source, target = (kind.type if isinstance(kind, types.Optional) else kind for kind in (source, target))
    if not needs_copy(source, target) or source == EMPTY_LIST:
        return False
    if are_like_containers(source, target) and not is_new:
        return True
    inner, wider = explaining.held_types(source), explaining.held_types(target)
    pairs = zip(inner, wider * len(inner) if len(wider) == 1 else wider, strict=False)
    return any(_shares_container(held, wanted, False) for held, wanted in pairs)
