"""Compiles a bot, and lists what its author must change if that cannot be done."""

import hashlib
import inspect
import itertools
import linecache
import marshal
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from sim.engine.game import Game
from sim.engine.jit.decisions import Decision, compile_decision, decide_rows
from sim.engine.jit.numba_internals import cpu_target, ignore_cache_option
from sim.engine.jit.translate.refusals import CannotCompileError, Refusal
from sim.games import get_game
from sim.players.bot_function import REFUSALS_HEADING
from sim.players.inside.blame import Blame
from sim.players.inside.loading import BadBotError
from sim.players.inside.protocol import TRACEBACK_CHARACTERS

_WAY_OUT = "or remove compiled=True."
_LAST_LINE_CHARACTERS = 100
_serial = itertools.count()


def compile_bot(function: Callable[..., Any], game: str, blame: Blame) -> Decision:
    """Raises BadBotError with the author's lines."""
    function = getattr(function, "py_func", function)  # under @njit too
    if not inspect.isfunction(function):
        raise BadBotError(f"only a function written with def can be compiled. Change that, {_WAY_OUT}")
    name = f"{hashlib.sha256(marshal.dumps(function.__code__)).hexdigest()[:12]}_{next(_serial)}"
    try:
        with warnings.catch_warnings(action="ignore"):
            return compile_decision(function, get_game(game), name)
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
