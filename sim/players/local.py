"""Asks a bot in the calling process, with no confinement and no limits, so that a debugger can follow it."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from sim.declare import declaration_of, function_behind
from sim.engine.draws import draw_preparer
from sim.engine.faults import Fault
from sim.engine.game import Game
from sim.players.answers import add_illegal_moves
from sim.players.hosts.exchange import private_arrays
from sim.players.inside.blame import Blame
from sim.players.inside.habits import GlobalGenerators
from sim.players.inside.runner import Listener, Runner


def ask_here(
    bot: Callable[..., Any], game: Game, rules: np.ndarray, row: np.ndarray, key: int
) -> int | Fault:
    """The move, or why it is illegal. A compiled bot runs uncompiled, and exceptions reach the caller."""
    declaration = declaration_of(bot)
    form = "batch" if declaration and declaration.form == "batch" else "plain"
    file, source = Path(inspect.getfile(function_behind(bot) or bot)), ""
    with suppress(OSError):
        source = file.read_text("latin-1")
    arrays, listener = private_arrays(game.row_dtype), Listener()
    arrays.rows[:1], arrays.keys[0] = row, key
    draw_preparer()(arrays.words, arrays.floats, 1)
    # Seeding from the start spares a debugger the decision that is made twice.
    generators = GlobalGenerators(source, compiled=False, seed_all=form == "plain")
    runner = Runner(bot, form, None, game, rules, arrays, Blame(file.parent), generators, listener)
    runner.caught = ()
    runner.answer(range(1))
    add_illegal_moves(listener.faults, arrays.rows[:1], arrays.moves[:1])
    return listener.faults.get(0) or int(arrays.moves[0])
