"""Compiles a bot, and says plainly why when numba refuses."""

import hashlib
import inspect
import itertools
import marshal
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.core.registry import cpu_target

from sim.engine.compiled import Decision, compile_decision, decide_rows
from sim.engine.game import Game
from sim.games import get_game
from sim.players.inside.blame import Blame
from sim.players.inside.loading import BadBotError

_PLACE = re.compile(r'File "(.+?)", line (\d+)|(?:Raised from|at) (\S.*?) \((\d+)\)$', re.MULTILINE)
_WAY_OUT = "Change that, or drop compiled=True."
# What numba says, and what that means. The first that is found is used.
_EXPLANATIONS = (
    (r"(a move is an int, but the bot returns .*)", "{0}"),
    (r"Untyped global name '(\w+)'", "`{0}` is not a number, tuple, array or function, all that it can use"),
    (r"NameError: name '(\w+)' is not defined", "the name `{0}` is not defined"),
    (r"Unknown attribute '(\w+)' of type (Module\(<module '[\w.]+'|\w+)", "numba knows no `.{0}` there"),
    (r"opcode \(IMPORT_NAME", "an import must be at the top of the file, not in a function"),
    (r"Can't unify return type", "it must return an int on every path"),
    (r"Cannot unify (.+?) and (.+?) for '(\w+)", "`{2}` must keep one type, but is both {0} and {1}"),
    (r"Cannot infer the type of variable '(\w+)", "the type of what `{0}` holds cannot be told"),
    (
        r"(?:No implementation of function|Invalid use of) Function\(<.*?'?(\w+)'?(?: at 0x\w+)?>\)",
        "`{0}` does not work on these types",
    ),
    (
        r"(?:unsupported opcode|Unsupported \w+ encountered|is not supported|Unsupported)",
        "numba does not support this part of Python",
    ),
)
_serial = itertools.count()


def compile_bot(function: Callable[..., Any], game: str, blame: Blame) -> Decision:
    """Raises BadBotError with the author's line."""
    function = getattr(function, "py_func", function)  # under @njit too
    if not inspect.isfunction(function):
        raise BadBotError(f"only a function written with def can be compiled. {_WAY_OUT}")
    name = f"{hashlib.sha256(marshal.dumps(function.__code__)).hexdigest()[:12]}_{next(_serial)}"
    try:
        with warnings.catch_warnings(action="ignore"):
            return compile_decision(function, get_game(game), name)
    except MemoryError:
        raise
    except Exception as error:
        raise _rejection(error, function, blame) from None


def _rejection(error: Exception, function: Callable[..., Any], blame: Blame) -> BadBotError:
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    places = [(found[1] or found[3], int(found[2] or found[4])) for found in _PLACE.finditer(text)]
    located = [(str(Path(path).resolve()), line) for path, line in places]  # numba's paths are relative
    own = [(path, line) for path, line in located if blame.is_own(path) and Path(path).is_file()]
    file, line = own[0] if own else (function.__code__.co_filename, function.__code__.co_firstlineno)
    message = f"{blame.shorten(file)}:{line} {function.__name__} cannot be compiled: {_plainly(text)}."
    return BadBotError(f"{message} {_WAY_OUT}", blame.stack([(file, line, function.__name__)]))


def _plainly(text: str) -> str:
    # The outer layers only say that the bot itself could not be typed.
    cause = text.rpartition("raised a specific error:")[2]
    for pattern, meaning in _EXPLANATIONS:
        if found := re.search(pattern, cause):
            return meaning.format(*found.groups())
    lines = (line.strip() for line in cause.splitlines())
    said = next((line for line in lines if line and "Failed in nopython" not in line), "no cause given")
    return f'numba says "{said[:200]}"'


def load_row_loop(game: Game) -> None:
    """Left to the first decision, this would count against the bot's time."""
    rows, rules = np.zeros(0, game.row_dtype), np.zeros(1, game.rules_dtype)
    decide_rows(0, rows, rules, np.zeros(0, np.uint64), np.zeros(0, np.int64), np.zeros(1, np.int64), False)


def warm_up(game: Game) -> None:
    """For a zygote: let numba fill the tables that its first compilation would."""
    load_row_loop(game)
    cpu_target.target_context.refresh()
    # An author's @njit(cache=True) would refuse to load where no file can be written.
    Dispatcher.enable_caching = lambda self: None  # type: ignore[method-assign]
