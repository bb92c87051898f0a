"""Compiles a bot's function, and the helpers that it calls, into one decision."""

import functools
import inspect
import random
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.errors import TypingError
from numba.core.registry import cpu_target
from numba.extending import intrinsic, overload

from sim.engine import compiled_builtins, compiled_model, jit  # noqa: F401  (the first two register themselves)
from sim.engine.compiled_rng import new_rng
from sim.engine.compiled_view import view_maker
from sim.engine.game import Game
from sim.engine.intrinsics import DECISION, RAISED, Typed, call_decision

__all__ = ["RAISED", "Decision", "compile_decision", "decide_rows", "load_decision"]


class Decision:
    """A compiled bot: `address` is for compiled callers."""

    def __init__(self, code: jit.Compiled) -> None:
        self.code = code
        self.address = code.address

    def call(self, rows: np.ndarray, index: int, rules: np.ndarray, key: int) -> int:
        """One decision, which raises what the bot raises."""
        return int(self.code.call(rows.ctypes.data + index * rows.strides[0], rules.ctypes.data, int(key)))

    def dump(self) -> bytes | None:
        return self.code.dump()


def load_decision(blob: bytes) -> Decision:
    return Decision(jit.Compiled.load(blob))


def compile_decision(function: Callable[..., Any], game: Game, unique_name: str) -> Decision:
    """Raises numba's own errors. No other bot in this process may have `unique_name`."""
    _allow_in_compiled_code(function)
    view_at = view_maker(game)

    def decide(row: int, rules: int, key: int) -> int:
        return _as_move(function(view_at(row, rules), new_rng(key)))

    return Decision(jit.compile_now(decide, f"decide_{unique_name}", DECISION))


@intrinsic
def _as_move(_: Any, answer: Any) -> Typed:
    """numba would turn a float or a bool into an integer, where a plain bot would fault."""
    inner = answer.type if isinstance(answer, types.Optional) else answer
    if not isinstance(inner, types.Integer):
        raise TypingError(f"a move is an int, but the bot returns {answer}")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.cast(builder, args[0], answer, types.int64)

    return types.int64(answer), emit


def _allow_in_compiled_code(function: Callable[..., Any]) -> None:
    """Let an author's ordinary helper functions compile along with the bot, with checked indexing."""
    typing = cpu_target.typing_context
    cpu_target.target_context.refresh()
    seen, waiting = set(), [function]
    while waiting:
        candidate = waiting.pop()
        if candidate in seen or typing._lookup_global(candidate) is not None:
            continue
        seen.add(candidate)
        options = {"boundscheck": True, "no_cfunc_wrapper": True, "_nrt": True, "error_model": "python"}
        overload(candidate, jit_options=options, strict=False)(jit.chooser(candidate))
        waiting.extend(_functions_named_in(candidate))


def _functions_named_in(function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
    names = _names(function.__code__)
    found = [function.__globals__.get(name) for name in names]
    found += [cell.cell_contents for cell in function.__closure__ or ()]
    found += [vars(module).get(name) for module in found if isinstance(module, ModuleType) for name in names]
    return (
        item
        for item in found
        if inspect.isfunction(item) and not item.__module__.startswith(("numpy", "numba"))
    )


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(
        *(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType))
    )


def _decide_all(
    address: int,
    rows: int,
    row_size: int,
    rules: int,
    keys: np.ndarray,
    moves: np.ndarray,
    progress: np.ndarray,
    seed_globals: bool,
) -> None:
    for index in range(len(keys)):
        progress[0] = index
        if seed_globals:
            seed = np.uint32(keys[index])
            random.seed(seed)  # type: ignore[arg-type]
            np.random.seed(seed)
        moves[index] = call_decision(address, rows + index * row_size, rules, keys[index])


@functools.cache
def _row_loop() -> Callable[..., None]:
    numbers, words = (types.int64,) * 4, jit.array(np.int64)
    return jit.kernel(_decide_all, *numbers, jit.array(np.uint64), words, words, types.boolean)


def decide_rows(
    address: int,
    rows: np.ndarray,
    rules: np.ndarray,
    keys: np.ndarray,
    moves: np.ndarray,
    progress: np.ndarray,
    seed_globals: bool,
) -> None:
    """Answer every row, `RAISED` where the bot raised. `progress[0]` (int64) holds the current row."""
    start, size = rows.ctypes.data, rows.strides[0]
    _row_loop()(address, start, size, rules.ctypes.data, keys[: len(rows)], moves, progress, seed_globals)
