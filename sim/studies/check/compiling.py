"""Tries a plain bot compiled while it is being checked, to tell its author what that would gain."""

import math
import statistics
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import Self

import numpy as np

from sim.engine.chance import words
from sim.engine.faults import Fault, FaultKind
from sim.games import get_game
from sim.players.bot_function import BotFunction
from sim.players.examiner import BUDGET_SECONDS, NO_MOVE, Examiner, Questions
from sim.players.hosts.link import can_confine
from sim.players.hosts.pool import HostPool
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY, Limits
from sim.players.loaded import LoadedBot
from sim.studies.check.result import Check, IfCompiled
from sim.tournament.lineups import shuffled

_LOAD_SECONDS = 5  # which leaves three times as many to compile
_POSITIONS = 4096
_TIMINGS, _STUDENT_95 = 8, 2.365
_NEEDS_NO_TRIAL = ("clock", "global_random")  # compiled code has no clock, and generators of its own


class CompilingTrial:
    """Nothing that happens in it is a fault of the bot. Closing it ends it at once."""

    def __init__(self, move_time: float) -> None:
        self._move_time = move_time
        self._thread = ThreadPoolExecutor(1)
        self._pool: HostPool | None = None
        self._compiling: Future[tuple[Examiner, Questions]] | None = None
        self._faults: list[Fault] = []

    def start(self, loaded_bots: list[LoadedBot]) -> None:
        """Only for a single bot: with more, the time of a check would multiply."""
        if len(loaded_bots) != 1 or loaded_bots[0].bot.form != "plain":
            return
        if loaded_bots[0].bundle.mentions(rb"(?:import|from)\s+ctypes"):  # its thinking is compiled already
            return
        (bot, bundle, _), limits = loaded_bots[0], Limits(self._move_time, load_time=_LOAD_SECONDS)
        self._game = get_game(bot.game)
        self._rules = self._game.options().record(self._game.default_players)
        self._bot_function = BotFunction(bot.name, bot.game, "compiled", "", bot.version, bot.name)
        self._pool = HostPool(self._game, self._rules, limits, lambda _: bundle)
        # One loss short of disqualification, so that it is compiled only once.
        self._pool.lost_processes[self._bot_function] = LOST_PROCESSES_TO_DISQUALIFY - 1
        if can_confine():
            from sim.players.hosts.forked import zygote

            zygote(with_numba=True)  # it takes a second to start, as do the positions
        self._compiling = self._thread.submit(self._compile, self._pool)

    def _compile(self, pool: HostPool) -> tuple[Examiner, Questions]:
        from sim.engine.sample import sample_rows  # loads numba

        rows = sample_rows(self._game, self._rules, self._game.default_players, _POSITIONS)
        questions = Questions(rows[shuffled(_POSITIONS, 1)], words(np.arange(_POSITIONS, dtype=np.uint64), 2))
        compiled = Examiner(pool.fresh(self._bot_function), lambda fault, _: self._faults.append(fault))
        compiled.ask(questions.at(slice(1)))
        return compiled, questions

    def result(self, check: Check) -> IfCompiled | None:
        """Waits for the compiler. None where the author has more pressing things to mend."""
        is_moot = not check.passed or any(finding.kind in _NEEDS_NO_TRIAL for finding in check.findings)
        if not (self._pool and self._compiling) or is_moot:
            return None
        compiled, questions = self._compiling.result()
        if compiled.is_lost:
            return IfCompiled(outcome="unfinished" if self._faults[0].kind != FaultKind.EXIT else "refused")
        with closing(self._pool.fresh(replace(self._bot_function, form="plain"))) as host:
            return _compared(Examiner(host, lambda *_: None), compiled, questions)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.cancelled.set()
        self._thread.shutdown()
        if self._pool:
            self._pool.close()


def _compared(plain: Examiner, compiled: Examiner, questions: Questions) -> IfCompiled:
    """Each timing puts the same positions to both, one right after the other."""
    moves = plain.ask_in_budget(questions, BUDGET_SECONDS / 2)  # which also fills its caches
    if plain.is_lost or NO_MOVE in moves:
        return IfCompiled(outcome="unfinished")
    asked = questions.at(slice(len(moves)))
    if not np.array_equal(compiled.ask(asked), moves):
        return IfCompiled(outcome="differs")
    few = asked.at(slice(max(1, plain.affordable(BUDGET_SECONDS / _TIMINGS))))
    # A call has a cost of its own, which a run shares among thousands of decisions.
    copies = max(1, min(_POSITIONS, compiled.affordable(BUDGET_SECONDS / _TIMINGS)) // len(few.keys))
    many = few.at(np.tile(np.arange(len(few.keys)), copies))
    timings = [(_pace(plain, few), _pace(compiled, many)) for _ in range(_TIMINGS)]
    if not all(slow and quick for slow, quick in timings):
        return IfCompiled(outcome="unfinished")
    gains = [math.log(slow / quick) for slow, quick in timings]
    gain, margin = statistics.fmean(gains), _STUDENT_95 * statistics.stdev(gains) / math.sqrt(_TIMINGS)
    return IfCompiled(
        outcome="same_moves",
        compared=len(moves),
        speed_up=math.exp(gain),
        speed_up_low=math.exp(gain - margin),
        speed_up_high=math.exp(gain + margin),
        timings=_TIMINGS,
        decisions_a_timing=len(few.keys),
    )


def _pace(bot: Examiner, questions: Questions) -> float:
    """Seconds a decision, or 0 if it was not timed."""
    before = bot.seconds
    bot.ask(questions)
    return (bot.seconds - before) / len(questions.keys)
