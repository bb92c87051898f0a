"""Calls a bot of any form on rows, in the process that holds the bot."""

import operator
import sys
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from sim.engine.faults import Fault
from sim.engine.game import Game
from sim.engine.rng import BatchRng, Rng
from sim.players.answers import illegal, split
from sim.players.hosts.exchange import Arrays
from sim.players.inside.blame import Blame, shown
from sim.players.inside.habits import GlobalGenerators
from sim.players.inside.instances import Instances
from sim.players.inside.plain_calls import PlainCalls
from sim.players.inside.protocol import UNANSWERED

_TRACEBACKS_IN_BATCH = 5
_RETRACED_LINES = 2000
_MOVES = range(63)
_NO_MOVE = -1


class Listener:
    """Keeps the faults. A host's own listener sends everything to the engine instead."""

    def __init__(self) -> None:
        self.faults: dict[int, Fault] = {}

    def fault(self, row: int, fault: Fault) -> None:
        """A failed call of a batch bot is reported at its first row."""
        self.faults[row] = fault

    def redo(self) -> None:
        """The request's rows are about to be answered again."""
        self.faults.clear()

    def observed(self, habit: str) -> None:
        """Only a host's habits are reported."""


class Runner:
    """Leaves it to the caller to check that a move is legal, which is far cheaper for all rows at once."""

    caught: type[BaseException] | tuple[()] = BaseException  # any other exception reaches the caller

    def __init__(
        self,
        function: Callable[..., Any],
        form: str,
        decision: Any,
        game: Game,
        rules: np.ndarray,
        arrays: Arrays,
        blame: Blame,
        generators: GlobalGenerators,
        listener: Listener,
    ) -> None:
        self._function, self._decision, self._game, self._rules = function, decision, game, rules
        self._rows, _, _, self._moves, self._progress, news = arrays
        self._keys = arrays.keys
        self._blame, self._generators, self._listener = blame, generators, listener
        self._answer = {"compiled": self._compiled, "batch": self._batch}.get(form, self._plain)
        self._instances = Instances(function, game.view_reader(rules), news) if form == "class" else None
        if form in ("plain", "class"):
            self._calls = PlainCalls(game.view_reader(rules), arrays, self._take_answer, self._take_error)
        if form == "compiled":
            from sim.engine.jit.decisions import row_decider

            shared = self._keys, self._moves, self._progress
            self._decide_rows = row_decider(decision.address, self._rows, rules, *shared)
        self._tracebacks_left = 0
        self._told_of_generators = False

    def answer(self, rows: range) -> None:
        while True:
            self._tracebacks_left = _TRACEBACKS_IN_BATCH
            if self._generators.seeded:
                self._generators.before_batch()
            self._answer(rows)
            if not self._generators.caught_unseeded():
                break
            self._progress[0], self._moves[rows.start : rows.stop] = 0, UNANSWERED
            self._listener.redo()
            if self._instances and self._instances.are_in_games(rows):
                break  # they have moved on, so the engine rebuilds them
        if self._generators.were_used and not self._told_of_generators:
            self._told_of_generators = True
            self._listener.observed("global_random")

    def _plain(self, rows: range) -> None:
        function = self._instances.as_function(rows) if self._instances else self._function
        self._calls.call(partial(self._seeded, function) if self._generators.seeded else function, rows)

    def _seeded(self, function: Callable[..., Any], view: object, rng: Rng) -> Any:
        return self._generators.seeding(function, rng._key, view, rng)

    def _take_answer(self, row: int, move: Any) -> None:
        is_integer = isinstance(move, int | np.integer) and not isinstance(move, bool)
        if is_integer and operator.index(move) in _MOVES:
            self._moves[row] = move
        else:
            self._listener.fault(row, illegal(shown(int(move) if is_integer else move), self._rows[row]))
            self._moves[row] = _NO_MOVE

    def _take_error(self, row: int, error: BaseException) -> None:
        if not isinstance(error, self.caught):
            raise error
        self._report(row, error)
        self._moves[row] = _NO_MOVE

    def _batch(self, rows: range) -> None:
        # Draws from one global generator would depend on which rows share a call.
        for part in split(rows, 1 if self._generators.seeded else len(rows)):
            self._progress[0] = part.start - rows.start
            try:
                self._call_batch(slice(part.start, part.stop))
            except self.caught as error:
                self._report(part.start, error)

    def _call_batch(self, rows: slice) -> None:
        views = self._game.batch_views(self._rows[rows], self._rules)
        keys = self._keys[rows].copy()
        answer = self._generators.seeding(self._function, int(keys[0]), views, BatchRng._keyed(keys))
        moves = np.asarray(answer)
        if moves.shape == keys.shape and moves.dtype.kind in "iu":
            self._moves[rows] = moves
        else:
            what = f"{shown(answer)}, not an array with one integer for each view"
            self._listener.fault(rows.start, illegal(what, self._rows[rows.start]))

    def _compiled(self, rows: range) -> None:
        if self._decide_rows(rows.start, rows.stop, bool(self._generators.seeded)):
            from sim.engine.jit.intrinsics import RAISED

            for row in (rows.start + np.flatnonzero(self._moves[rows.start : rows.stop] == RAISED)).tolist():
                self._progress[0] = row - rows.start
                self._explain(row)

    def _explain(self, row: int) -> None:
        """Compiled code tells only that it raised: call it again for the exception."""
        key = int(self._keys[row])
        try:
            call = partial(self._decision.call, self._rows, row, self._rules, key)
            self._moves[row] = self._generators.seeding(call, key)
        except self.caught as error:
            located = self._raise_uncompiled(row, key) if self._tracebacks_left > 0 else None
            self._report(row, located if type(located) is type(error) and located else error)

    def _raise_uncompiled(self, row: int, key: int) -> Exception | None:
        """The exception of the plain function, which knows its line, if it comes within a few steps."""
        budget = iter(range(_RETRACED_LINES))

        def count(frame: FrameType, event: str, argument: object) -> Any:
            if next(budget, None) is None:
                raise TimeoutError
            return count

        tracer = sys.gettrace()
        view = self._game.views(self._rows[row : row + 1], self._rules)[0]
        sys.settrace(count)
        try:
            self._function(view, Rng._keyed(key))
        except Exception as error:
            return error
        finally:
            sys.settrace(tracer)
        return None

    def _report(self, row: int, error: BaseException) -> None:
        self._tracebacks_left -= 1
        self._listener.fault(row, self._blame.fault(error, with_traceback=self._tracebacks_left >= 0))
