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
from sim.engine.memory.news import Memory
from sim.players.answers import add_illegal_moves
from sim.players.hosts.exchange import private_arrays
from sim.players.inside.blame import Blame
from sim.players.inside.habits import GlobalGenerators
from sim.players.inside.runner import Listener, Runner


class LocalBot:
    """A policy. A compiled bot runs uncompiled, and exceptions reach the caller."""

    def __init__(self, bot: Callable[..., Any], game: Game, rules: np.ndarray) -> None:
        declaration = declaration_of(bot)
        form = declaration.form if declaration and declaration.form != "compiled" else "plain"
        file, source = Path(inspect.getfile(function_behind(bot) or bot)), ""
        with suppress(OSError):
            source = file.read_text("latin-1")
        arrays = self._arrays = private_arrays(game.row_dtype)
        self.rows, self.keys, self.moves = arrays.rows, arrays.keys, arrays.moves
        self.memory = Memory(arrays.news) if form == "class" else None
        # Seeding from the start spares a debugger the decision that is made twice.
        generators, self._listener = (
            GlobalGenerators(source, compiled=False, seed_all=form != "batch"),
            Listener(),
        )
        self._runner = Runner(
            bot, form, None, game, rules, arrays, Blame(file.parent), generators, self._listener
        )
        self._runner.caught = ()

    def decide(self, count: int) -> dict[int, Fault]:
        draw_preparer()(self._arrays.words, self._arrays.floats, count)
        faults = self._listener.faults = {}
        self._runner.answer(range(count))
        add_illegal_moves(faults, self.rows[:count], self.moves[:count])
        return faults


def ask_here(
    bot: Callable[..., Any], game: Game, rules: np.ndarray, row: np.ndarray, key: int
) -> int | Fault:
    """The move, or why it is illegal."""
    local = LocalBot(bot, game, rules)
    local.rows[:1], local.keys[0] = row, key
    return local.decide(1).get(0) or int(local.moves[0])
