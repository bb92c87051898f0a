"""Compiles a bot's function, and the helpers that it calls, into one decision."""

import functools
import random
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from sim.engine.game import Game
from sim.engine.jit import builtin_functions, machine_code, states  # noqa: F401  (two register themselves)
from sim.engine.jit.intrinsics import DECISION, RAISED, Typed, call_decision, prefetch
from sim.engine.jit.numba_internals import TypingError, cpu_target
from sim.engine.jit.parameters import Kinds, entry_for, numba_types, value_reader
from sim.engine.jit.rngs import new_rng
from sim.engine.jit.translate.refusals import CannotCompileError
from sim.engine.jit.translate.untranslated import allow_in_compiled_code
from sim.engine.jit.views import ViewType, view_maker


class Decision:
    """A compiled bot: `address` is for compiled callers."""

    def __init__(self, code: machine_code.Compiled) -> None:
        self.code = code
        self.address = code.address

    def call(self, rows: np.ndarray, index: int, rules: np.ndarray, key: int) -> int:
        """One decision, which raises what the bot raises."""
        return int(self.code.call(rows.ctypes.data + index * rows.strides[0], rules.ctypes.data, int(key)))

    def dump(self) -> bytes | None:
        return self.code.dump()


def load_decision(blob: bytes) -> Decision:
    return Decision(machine_code.Compiled.load(blob))


def compile_decision(
    function: Callable[..., Any], game: Game, unique_name: str, kinds: Kinds | None = None
) -> Decision:
    """Raises CannotCompileError. No other bot in this process may have `unique_name`.

    What numba takes as it is written is not translated, so such a bot keeps the moves of its stored games.
    The arguments in `kinds` are read from behind the rules at each decision. Any others keep their defaults.
    """
    from sim.engine.jit.translate.syntax.program import Program  # loading kept code needs none of it

    cpu_target.target_context.refresh()
    kinds = kinds or {}
    program = Program(function, list(kinds))
    if not program.needs_translation:
        entry = entry_for(function, list(kinds)) if kinds else function
        allow_in_compiled_code(entry)
        try:
            return _decision_of(entry, game, unique_name, kinds)
        except MemoryError:
            raise
        except Exception:  # numba raises errors of many classes, and the translation explains them better
            pass
    try:
        entry = program.compiled(ViewType(game), unique_name, numba_types(kinds))
        return _decision_of(entry, game, unique_name, kinds)
    except (CannotCompileError, MemoryError):
        raise
    except Exception as error:
        raise CannotCompileError([program.unexplained()]) from error


def _decision_of(function: Callable[..., Any], game: Game, unique_name: str, kinds: Kinds) -> Decision:
    view_at, values_at = view_maker(game), value_reader(game.rules_dtype, kinds)

    def decide(row: int, rules: int, key: int) -> int:
        return _as_move(function(view_at(row, rules), new_rng(key), *values_at(rules)))

    return Decision(machine_code.compile_now(decide, f"decide_{unique_name}", DECISION))


@intrinsic
def _as_move(_: Any, answer: Any) -> Typed:
    """numba would turn a float or a bool into an integer, where a plain bot would fault."""
    inner = answer.type if isinstance(answer, types.Optional) else answer
    if not isinstance(inner, types.Integer):
        raise TypingError(f"a move is an int, but the bot returns {answer}")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.cast(builder, args[0], answer, types.int64)

    return types.int64(answer), emit


_ROWS_AHEAD = 16  # whose memory is asked for early


def _decide_all(
    address: int,
    rows: int,
    row_size: int,
    rules: int,
    keys: np.ndarray,
    moves: np.ndarray,
    progress: np.ndarray,
    start: int,
    stop: int,
    seed_globals: bool,
) -> int:
    raised = 0
    for row in range(max(start, 0), stop):
        progress[0] = row - start
        prefetch(rows + (row + _ROWS_AHEAD) * row_size)
        if seed_globals:
            seed = np.uint32(keys[row])
            random.seed(seed)  # type: ignore[arg-type]
            np.random.seed(seed)
        move = moves[row] = call_decision(address, rows + row * row_size, rules, keys[row])
        raised += move == RAISED
    return raised


@functools.cache
def _row_loop() -> Callable[..., int]:
    number, words = types.int64, machine_code.array(np.int64)
    return machine_code.kernel(
        _decide_all, *[number] * 4, machine_code.array(np.uint64), words, words, number, number, types.boolean
    )


def row_decider(
    address: int,
    rows: np.ndarray,
    rules: np.ndarray,
    keys: np.ndarray,
    moves: np.ndarray,
    progress: np.ndarray,
) -> Callable[[int, int, bool], int]:
    """A function of `start`, `stop` and `seed_globals` that answers those rows. The caller keeps the arrays.

    It writes `RAISED` where the bot raised, and returns how often. `progress[0]` (int64) counts its rows.
    """
    places = rows.ctypes.data, rows.strides[0], rules.ctypes.data
    return functools.partial(_row_loop(), address, *places, keys, moves, progress)


def decide_rows(
    address: int, rows: np.ndarray, rules: np.ndarray, keys: np.ndarray, moves: np.ndarray
) -> None:
    """Answer every row, once."""
    row_decider(address, rows, rules, keys, moves, np.zeros(1, np.int64))(0, len(rows), False)
