"""Compiles a bot, and lists what its author must change if that cannot be done."""

import base64
import functools
import hashlib
import inspect
import itertools
import linecache
import marshal
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from sim.declare import parameters_of
from sim.engine.game import Game
from sim.engine.jit.decisions import Decision, compile_decision, decide_rows, load_decision
from sim.engine.jit.numba_internals import cpu_target, ignore_cache_option
from sim.engine.jit.parameters import Kinds, followed_by
from sim.engine.jit.translate.refusals import CannotCompileError, Refusal
from sim.games import get_game
from sim.parameters import Values
from sim.players.bot_function import REFUSALS_HEADING
from sim.players.inside.blame import Blame
from sim.players.inside.loading import BadBotError
from sim.players.inside.protocol import FIXED_VALUES, MAX_BLOB_BYTES, TRACEBACK_CHARACTERS

_WAY_OUT = "or remove compiled=True."
_LAST_LINE_CHARACTERS = 100
_serial = itertools.count()


def compile_for_any_values(
    function: Callable[..., Any], game: str, blame: Blame, may_fix_values: bool
) -> tuple[Decision, str | None]:
    """With its blob, if it can be kept. A few bots compile only if their defaults are taken as constants."""
    kinds = {name: type(parameter.default) for name, parameter in parameters_of(function).items()}
    is_partial = isinstance(function, functools.partial)
    if (
        isinstance(function, functools.partial)
        and not function.args
        and function.keywords.keys() <= kinds.keys()
    ):
        function = function.func
    try:
        decision, mark = compile_bot(function, game, blame, kinds), ""
    except BadBotError:
        if is_partial or not (kinds and may_fix_values):
            raise
        decision, mark = compile_bot(function, game, blame), FIXED_VALUES
    code = decision.dump()
    return decision, mark + base64.b64encode(code).decode() if code and len(code) <= MAX_BLOB_BYTES else None


def load_blob(blob: str) -> Decision:
    return load_decision(base64.b64decode(blob.removeprefix(FIXED_VALUES)))


def rules_with_values(rules: np.ndarray, function: Callable[..., Any], values: Values) -> np.ndarray:
    """The rules as the code of `compile_for_any_values` must get them."""
    return followed_by(
        rules, [values.get(name, each.default) for name, each in parameters_of(function).items()]
    )


def compile_bot(
    function: Callable[..., Any], game: str, blame: Blame, kinds: Kinds | None = None
) -> Decision:
    """Raises BadBotError with the author's lines."""
    function = getattr(function, "py_func", function)  # under @njit too
    if not inspect.isfunction(function):
        raise BadBotError(f"only a function written with def can be compiled. Change that, {_WAY_OUT}")
    name = f"{hashlib.sha256(marshal.dumps(function.__code__)).hexdigest()[:12]}_{next(_serial)}"
    try:
        with warnings.catch_warnings(action="ignore"):
            return compile_decision(function, get_game(game), name, kinds)
    except CannotCompileError as error:
        raise _rejection(error.refusals, function.__name__, blame) from None


def _rejection(refusals: list[Refusal], name: str, blame: Blame) -> BadBotError:
    first = refusals[0]
    message = f"{blame.shorten(first.file)}:{first.line} {name} cannot be compiled"
    if len(refusals) == 1:
        advice = first.rewrite if first.rewrite.endswith("?") else f"{first.rewrite}, {_WAY_OUT}"
        stack = blame.stack([(first.file, first.line, name)])
        return BadBotError(f"{message}: {first.cause}. {advice}", stack)
    message += f", for {len(refusals)} reasons. Change these lines, {_WAY_OUT}"
    return BadBotError(message, _listed(refusals, blame))


def _listed(refusals: list[Refusal], blame: Blame) -> str:
    """As many as a fault's traceback has room for."""
    text = f"{REFUSALS_HEADING}\n"
    for done, (file, line, cause, rewrite) in enumerate(refusals):
        source = linecache.getline(file, line).strip()[:120]
        advice = rewrite if rewrite.endswith("?") else f"{rewrite}."
        entry = f"{blame.shorten(file)}:{line}  {source}\n    {cause[0].upper()}{cause[1:]}.\n    {advice}\n"
        if len(text) + len(entry) > TRACEBACK_CHARACTERS - _LAST_LINE_CHARACTERS:
            return f"{text}There are {len(refusals) - done} more, which the next check will list.\n"
        text += entry
    return text


def prepare_to_compile() -> None:
    """For a zygote: let numba fill the tables that its first compilation would."""
    cpu_target.target_context.refresh()


def load_row_loop(game: Game) -> None:
    """Left to the first decision, this would count against the bot's time."""
    rows, rules = np.zeros(0, game.row_dtype), np.zeros(1, game.rules_dtype)
    decide_rows(0, rows, rules, np.zeros(0, np.uint64), np.zeros(0, np.int64))


def prepare_to_load(game: Game) -> None:
    """For a zygote whose hosts may load kept code."""
    load_row_loop(game)
    ignore_cache_option()
