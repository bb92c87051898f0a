"""Checks one bot at one table."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np

from sim.engine.chance import words
from sim.engine.faults import Fault, FaultKind
from sim.engine.memory.transcript import Exchanged
from sim.engine.play import Fixtures, play_games
from sim.engine.policy import Inline
from sim.engine.sample import sample_rows
from sim.games import get_game
from sim.phrases import counted
from sim.players.bot_function import BotFunction
from sim.players.builtin import inline_policy
from sim.players.examiner import BUDGET_SECONDS, NO_MOVE, Examiner, Questions
from sim.players.hosts.pool import HostPool
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY, Limits
from sim.players.loaded import LoadedBot
from sim.studies.check.request import Table
from sim.studies.check.result import CheckFinding, Severity, TableResult
from sim.tournament.habits import USE_A_CLASS
from sim.tournament.lineups import shuffled

_SEED = "check"
_POSITIONS, _GAMES, _ASKED_AGAIN = 300, 300, 300
_MOST_CAUSES = 10

_DIFFERENCES: dict[str, tuple[Severity, str]] = {  # with where the bot was asked again
    "unsteady": ("failure", "in a new process"),
    "batch_size": ("warning", "in a batch of one"),
    "compiled_differs": ("failure", "without compiling"),
}
_ADVICE = {
    "cpu_limit": "Look for an endless loop, or search less.",
    "wait_limit": "A bot has nothing to wait for: remove the sleep or the lock.",
    "memory_limit": "Keep less in memory.",
    "unsteady": "A bot plays many games at once, so it must remember nothing between calls. "
    "Read the past from `view.history`, and take random numbers from `rng`. " + USE_A_CLASS,
    "shared_memory": "Its instances must share nothing that changes. Make lists and dicts in `__init__`, "
    "not in the class or the module, and take random numbers from `rng`.",
    "keeps_state": f"A run with it is marked as not repeatable. {USE_A_CLASS}",
    "clock": "Search for a fixed number of steps, not until a clock runs out.",
    "global_random": "Its games can still be repeated, but `rng` is faster.",
    "compiled_differs": "In compiled code integers wrap at 64 bits, and a list that starts with whole "
    "numbers may cut the floats that are put into it. Fix that, or remove compiled=True.",
    "batch_size": "Its games will not repeat exactly. Let each move depend only on its own row, and round"
    " floats before you compare them.",
    "slow": "On a slower machine it may exceed the limit and forfeit games.",
}


class TableCheck:
    def __init__(self, loaded_bot: LoadedBot, table: Table, limits: Limits) -> None:
        bot, (players, options, contest) = loaded_bot.bot, table
        self._contest = contest
        self.findings: dict[str, CheckFinding] = {}  # by cause
        self.printed, self.hit_a_limit = "", False
        self._bot_function = BotFunction(bot.name, bot.game, bot.form, bot.description, bot.version, bot.name)
        self._game, self._players, self._limits = get_game(bot.game), players, limits
        self._rules, self._changed = options.record(players), options.changed()
        self._most_moves, self._words = options.most_moves(players), self._game.words(options)
        rules = "".join(f", {name}={value}" for name, value in self._changed.items())
        self._name = (
            counted(players, "player") + rules + (f", as in the contest {contest}" if contest else "")
        )
        self._pool = HostPool(self._game, self._rules, limits, lambda _: loaded_bot.bundle)
        self._faults = self._asked_again = self._compared = 0

    def run(self, compare_with_plain: bool) -> TableResult:
        with self._pool, self._new_process() as bot:
            games = self._play(bot)
            self.printed, decisions, pace = bot.host.take_output(), bot.host.decisions, bot.seconds_a_decision
            if not bot.is_lost and not self._changed:
                self._note_habits(bot)
                if bot.memory:
                    self._play_again(bot)
                else:
                    self._ask_again(bot, compare_with_plain)
        return TableResult(
            name=self._name,
            players=self._players,
            rules=self._changed,
            games=games,
            decisions=decisions,
            faults=self._faults,
            seconds_a_decision=pace,
            asked_again=self._asked_again,
            compared_with_plain=self._compared,
            seconds_to_import=min(bot.host.loads, default=0.0),
        )

    @contextmanager
    def _new_process(self) -> Iterator[Examiner]:
        # One loss short of disqualification: a bot that hangs is then waited for only once.
        self._pool.lost_processes[self._bot_function] = LOST_PROCESSES_TO_DISQUALIFY - 1
        with closing(self._pool.fresh(self._bot_function)) as host:
            yield Examiner(host, self._note_fault)

    def _play(self, bot: Examiner) -> int:
        """Positions from all stages, which even a slow bot has time for; then as many games as fit."""
        rival, whole = inline_policy(self._game, "random"), 0
        if bot.memory:  # a class bot may rely on having seen its game from the start
            whole = self._play_games(bot, rival, self._fixtures(2, first=_GAMES))
        elif len(rows := sample_rows(self._game, self._rules, self._players, _POSITIONS, _SEED)):
            rows = rows[shuffled(_POSITIONS, 1)]
            bot.ask_in_budget(
                Questions(rows, words(np.arange(_POSITIONS, dtype=np.uint64), 1)), BUDGET_SECONDS
            )
        if bot.is_lost:
            return whole
        trial = play_games(self._game, self._rules, _SEED, self._fixtures(8), [rival, rival])
        games = min(_GAMES, bot.affordable(2 * BUDGET_SECONDS - bot.seconds) * 8 // int(trial.decisions[0]))
        return whole + (self._play_games(bot, rival, self._fixtures(games)) if games > 0 else 0)

    def _play_games(self, bot: Examiner, rival: Inline, fixtures: Fixtures) -> int:
        bot.follow()
        played = play_games(
            self._game, self._rules, _SEED, fixtures, [bot, rival], most_moves=self._most_moves
        )
        return int((played.outcomes["fault"] != FaultKind.DISQUALIFIED).all(axis=1).sum())

    def _fixtures(self, games: int, first: int = 0) -> Fixtures:
        """The bot (0) and its rival (1) share the seats in every way but all to the rival."""
        numbers = first + np.arange(games)
        rivals = numbers % (2**self._players - 1)
        return Fixtures(numbers, numbers, rivals[:, None] >> np.arange(self._players) & 1)

    def _note_fault(self, fault: Fault, row: np.ndarray) -> None:
        self._faults += 1
        self.hit_a_limit |= not fault.kind.is_repeatable
        place = re.match(r".+?:\d+ \w*", fault.message) if fault.kind != FaultKind.ILLEGAL_MOVE else None
        cause = place.group() if place else re.sub(r"-?\d[\d., ]*", "", fault.message)
        cause = f"{fault.kind.label} {cause}"
        known = self.findings.get(cause)
        if known is None and len(self.findings) >= _MOST_CAUSES:
            return
        if known and (known.traceback or not fault.traceback):
            known.count += 1
            return
        # A bot that is written for the usual rules may still enter a run that has them.
        severity: Severity = "warning" if self._changed and not self._contest else "failure"
        finding = self._finding(severity, fault.kind.label, fault.message, row, traceback=fault.traceback)
        finding.count += known.count if known else 0
        self.findings[cause] = finding

    def _note_habits(self, bot: Examiner) -> None:
        if "clock" in bot.host.observed:
            self._add("warning", "clock", "It reads a clock, so a run with it is marked as not repeatable.")
        if "keeps_state" in bot.host.observed:
            self._add(
                "warning", "keeps_state", "It is one object for all its games, and it changes as it plays."
            )
        if "global_random" in bot.host.observed:
            self._add("note", "global_random", "It uses a global random generator.")
        if (bot.seconds_a_decision or 0) > self._limits.move_time / 2:
            message = f"An average decision takes over half of the {self._limits.move_time:g} s limit."
            self._add("warning", "slow", message)

    def _play_again(self, bot: Examiner) -> None:
        """A new instance in a new process, with no others around it, must make the same moves."""
        with self._new_process() as new:
            assert new.memory
            for transcript in reversed(bot.transcripts):
                self._asked_again += len(transcript.decisions)
                match transcript.first_difference(new, new.memory):
                    case (Exchanged(row=row, move=was), int(then)):
                        questions = Questions(row, np.zeros(1))
                        self._differ("unsteady", questions, np.array([was]), np.array([then]))
                        cause = "clock" if "clock" in bot.host.observed else "shared_memory"
                        self.findings["unsteady"].advice = _ADVICE[cause]

    def _ask_again(self, bot: Examiner, compare_with_plain: bool) -> None:
        questions, moves = bot.answered(min(_ASKED_AGAIN, max(3, bot.affordable(BUDGET_SECONDS / 2))))
        if not len(moves):
            return
        is_batch = self._bot_function.form == "batch"
        if is_batch:  # both processes get the same call, so that its size is not taken for kept state
            moves = bot.ask(questions)
        with self._new_process() as new:
            again = new.ask(questions)
            self._asked_again = len(again)
            if self._differ("unsteady", questions, moves, again):
                if "clock" in bot.host.observed:
                    self.findings["unsteady"].advice = _ADVICE["clock"]
                return
            if is_batch:
                alone = new.ask_in_budget(questions, BUDGET_SECONDS / 2, singly=True)
                self._differ("batch_size", questions, moves, alone)
        # Compiled code has generators of its own, so their draws cannot be compared.
        is_comparable = self._bot_function.form == "compiled" and "global_random" not in bot.host.observed
        if is_comparable and compare_with_plain:
            self._compare_with_plain(questions, moves)

    def _compare_with_plain(self, questions: Questions, moves: np.ndarray) -> None:
        def note(fault: Fault, row: np.ndarray) -> None:
            if not fault.kind.is_repeatable:
                message = (
                    f"Without compiling it hit a limit, so its moves were not compared: {fault.message}."
                )
                self._add("note", "plain_too_slow", message)
            else:
                message = f"It fails only when it is not compiled: {fault.message}"
                self._add("failure", "compiled_differs", message, row, traceback=fault.traceback)

        with closing(self._pool.fresh(self._bot_function, as_plain=True)) as host:
            plain = Examiner(host, note).ask_in_budget(questions, BUDGET_SECONDS / 2)
        self._compared = int((plain != NO_MOVE).sum())
        self._differ("compiled_differs", questions, moves, plain)

    def _differ(self, kind: str, questions: Questions, first: np.ndarray, second: np.ndarray) -> bool:
        severity, where = _DIFFERENCES[kind]
        first = first[: len(second)]
        places = np.flatnonzero((first != second) & (first != NO_MOVE) & (second != NO_MOVE))
        if len(places):
            at = places[0]
            row = questions.rows[at : at + 1]
            was, then = self._in_words(row, [int(first[at]), int(second[at])])
            message = f"The same view and rng gave {was}, but {then} {where}."
            self._add(severity, kind, message, row, count=len(places))
        return bool(len(places))

    def _add(
        self, severity: Severity, kind: str, message: str, row: np.ndarray | None = None, **more: Any
    ) -> None:
        self.findings.setdefault(kind, self._finding(severity, kind, message, row, **more))

    def _finding(
        self, severity: Severity, kind: str, message: str, row: np.ndarray | None, **more: Any
    ) -> CheckFinding:
        if row is not None:
            view = self._game.views(row, self._rules)[0]
            more |= {"position": repr(view), "legal": self._in_words(row, list(view.legal))}
        advice = _ADVICE.get(kind, "")
        return CheckFinding(
            severity=severity, kind=kind, message=message, advice=advice, tables=[self._name], **more
        )

    def _in_words(self, row: np.ndarray, moves: list[int]) -> list[str]:
        view = self._game.views(row, self._rules)[0]
        return [f"{move} ({self._words.describe_move(view, move)})" for move in moves]
