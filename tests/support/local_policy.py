"""A policy that runs a bot in the calling process, with no confinement and no limits."""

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
from sim.players.answers import add_illegal_moves, find_guilty
from sim.players.hosts.exchange import private_arrays
from sim.players.inside.blame import Blame
from sim.players.inside.habits import GlobalGenerators
from sim.players.inside.runner import Listener, Runner


class LocalPolicy:
    """`as_plain` leaves a bot uncompiled."""

    def __init__(
        self,
        function: Callable[..., Any],
        game: Game,
        rules: np.ndarray,
        *,
        as_plain: bool = False,
    ) -> None:
        declaration = declaration_of(function)
        form = declaration.form if declaration else "plain"
        self._form = "plain" if as_plain and form == "compiled" else form
        file = Path(inspect.getfile(function_behind(function) or function))
        blame = Blame(file.parent)
        decision = None
        if self._form == "compiled":
            from sim.players.inside.compiling import compile_bot

            decision = compile_bot(function, game.name, blame)
        source = ""
        with suppress(OSError):
            source = file.read_text("latin-1")
        generators = GlobalGenerators(source, decision is not None)
        arrays = private_arrays(game.row_dtype)
        self.rows, self._words, self._floats, self.moves, *_ = arrays
        self.keys = arrays.keys
        self._listener, self._generators = Listener(), generators
        self._runner = Runner(
            function, self._form, decision, game, rules, arrays, blame, generators, self._listener
        )
        self._runner.caught = Exception

    def decide(self, count: int) -> dict[int, Fault]:
        if not count:
            return {}
        if self._form == "plain":
            draw_preparer()(self._words, self._floats, count)
        faults = find_guilty(self._call, range(count)) if self._form == "batch" else self._ask(range(count))
        add_illegal_moves(faults, self.rows[:count], self.moves[:count])
        return faults

    def _call(self, rows: range) -> Fault | None:
        return next(iter(self._ask(rows).values()), None)

    def _ask(self, rows: range) -> dict[int, Fault]:
        self._listener.faults = {}
        self._generators.note_unseeded()  # other code in this process may have drawn from them
        self._runner.answer(rows)
        return self._listener.faults
