"""A policy whose bot runs in a process of its own, which is replaced when it dies."""

import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import psutil

from sim.engine.draws import draw_preparer
from sim.engine.faults import Fault, FaultKind
from sim.engine.game import Game
from sim.engine.memory.news import ALONE, Memory
from sim.engine.policy import BATCH
from sim.players.answers import add_illegal_moves, find_guilty, split
from sim.players.bot_function import BotFunction
from sim.players.bundle import Bundle
from sim.players.hosts import blobs
from sim.players.hosts.exchange import Exchange
from sim.players.hosts.link import Link, Message, ProcessLostError, can_confine, numba_use, start_process
from sim.players.hosts.process import Output
from sim.players.hosts.scratch import Scratch
from sim.players.hosts.watchdog import Watchdog, interval_for
from sim.players.inside.protocol import HABITS, MAX_REDOS, ROWS, UNANSWERED
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY, Limits

_DISQUALIFIED = Fault(
    FaultKind.DISQUALIFIED, f"disqualified after {LOST_PROCESSES_TO_DISQUALIFY} faults that ended its process"
)
_EXCUSED_KILLS = 3
_GRACE_IN_MOVES = 10
_BRIEF_PAUSE_SECONDS = 0.1  # too short for much thinking between two requests
_LARGEST_CALL = 4096  # rows for a batch bot, whose time limit is per call


@dataclass
class Setting:
    """What the hosts of one pool share."""

    game: Game
    rules: np.ndarray
    limits: Limits
    scratch: Scratch
    lost_processes: dict[BotFunction, int]
    cancelled: threading.Event = field(default_factory=threading.Event)
    without_grace: set[BotFunction] = field(default_factory=set)  # they overran even the extra time
    starting_seconds: float = 0.0


class Host:
    """The process starts with the first decision."""

    def __init__(
        self, bot_function: BotFunction, bundle: Bundle, setting: Setting, as_plain: bool = False
    ) -> None:
        self.bot_function = bot_function
        self.decisions = 0
        self.thinking_seconds = 0.0  # of CPU and of waiting, without the time to load
        self.thinking_limit = float("inf")  # on that sum, even in the middle of a batch
        self.mean_time = float("inf")  # that a decision may take
        self.loads: list[float] = []  # seconds that its processes took to import the bot
        self.observed: set[str] = set()  # its `HABITS`
        self._bundle, self._setting = bundle, setting
        self._form = "plain" if as_plain and bot_function.form == "compiled" else bot_function.form
        self._exchange = Exchange(setting.game.row_dtype, None if can_confine() else setting.scratch.folder)
        self.rows, self._words, self._floats, self._answers, self._progress, news = self._exchange.arrays
        self.memory = Memory(news) if self._form == "class" else None
        self._is_interpreted = self._form in ("plain", "class")
        self.keys = self._exchange.arrays.keys
        self.moves = np.zeros(BATCH, np.int64)  # a copy, which the bot cannot change once it is checked
        self._output = Output()
        self._link: Link | None = None
        self.is_closed = False
        self._is_first_request, self._has_forgotten = True, False
        self._cpu_counted = self._answered_at = 0.0
        self._redos = self._excused_kills = 0
        self._call_size = _LARGEST_CALL

    def decide(self, count: int) -> dict[int, Fault]:
        faults = self.answer(count)
        add_illegal_moves(faults, self.rows[:count], self.moves[:count])
        return faults

    def answer(self, count: int) -> dict[int, Fault]:
        """Like `decide`, for a caller that finds illegal moves itself."""
        if self.is_closed:
            raise RuntimeError(f"The host of {self.bot_function.name} is closed.")
        if self._setting.cancelled.is_set():
            raise CancelledError
        if self._is_interpreted:
            draw_preparer()(self._words, self._floats, count)
        self._has_forgotten = False
        try:
            faults = self._decide_in_calls(count) if self._form == "batch" else self._decide_in_turn(count)
        except BaseException:
            self._stop()  # or its late reply would be taken for the next one
            raise
        self.moves[:count] = _any_legal(self.rows[:count]) if self._has_forgotten else self._answers[:count]
        self.decisions += count
        if faults:
            self.decisions -= sum(fault is _DISQUALIFIED for fault in faults.values())
        return faults

    def take_output(self) -> str:
        """What the bot has printed since the last call, cut short if it is long."""
        if self._link:
            self._link.process.collect_output()
        return self._output.take()

    def own_bytes(self) -> int:
        """The memory that closing it would free."""
        if self._link:
            with suppress(psutil.Error):
                return psutil.Process(self._link.process.pid).memory_full_info().uss
        return 0

    def close(self) -> None:
        self.is_closed = True
        self._stop()
        self._exchange.close()

    def _decide_in_turn(self, count: int) -> dict[int, Fault]:
        faults: dict[int, Fault] = {}
        pending = [range(count)]
        while pending and not self._has_forgotten:
            if not (rows := pending.pop()):
                continue
            if self._is_disqualified():
                faults = dict.fromkeys(rows, _DISQUALIFIED) | faults
            elif (fatal_row := self._ask(rows, faults)) is not None:
                self._count_lost_process()
                pending.append(range(fatal_row + 1, rows.stop))
                if self._form == "compiled":  # it tells of its exceptions only after the last row
                    pending.append(range(rows.start, fatal_row))
        return faults

    def _decide_in_calls(self, count: int) -> dict[int, Fault]:
        faults: dict[int, Fault] = {}
        for rows in split(range(count), self._call_size):
            faults |= find_guilty(self._call, rows)
        return faults

    def _call(self, rows: range) -> Fault | None:
        if self._is_disqualified():
            return _DISQUALIFIED
        faults: dict[int, Fault] = {}
        fatal_row = self._ask(rows, faults)
        if fatal_row is None:
            return next(iter(faults.values()), None)
        if len(rows) == 1:
            self._count_lost_process()
        elif not faults[fatal_row].kind.is_repeatable:  # the call may simply have been too large
            self._call_size = min(self._call_size, len(rows) // 2)
        return faults[fatal_row]

    def _is_disqualified(self) -> bool:
        lost = self._setting.lost_processes
        return bool(lost) and lost.get(self.bot_function, 0) >= LOST_PROCESSES_TO_DISQUALIFY

    def _count_lost_process(self) -> None:
        lost = self._setting.lost_processes
        lost[self.bot_function] = lost.get(self.bot_function, 0) + 1

    def _ask(self, rows: range, faults: dict[int, Fault], may_excuse: bool = True) -> int | None:
        """Add to `faults`. If the process is lost, return the guilty row: later ones are unanswered."""
        watchdog = None
        found: dict[int, Fault] = {}
        try:
            link = self._link or self._start()
            if time.monotonic() - self._answered_at > _BRIEF_PAUSE_SECONDS:
                self._check_idle_time(link)
            link.check_memory(self._cpu_counted)
            is_first, self._is_first_request = self._is_first_request, False
            if self._is_interpreted:
                self._answers[rows.start : rows.stop] = UNANSWERED
            else:
                self._progress[0] = 0
            asked_at = time.monotonic()
            first_look = interval_for(self._setting.limits.move_time, self.mean_time * len(rows))
            # Most requests are answered before a watchdog would first look, and need none.
            if not link.is_answered_at_once(ROWS.pack(rows.start, rows.stop), first_look):
                watchdog = self._watchdog(link, rows, is_first, asked_at, first_look)
                for message in link.reply(watchdog, most=(MAX_REDOS + 1) * (len(rows) + 1) + len(HABITS)):
                    self._take(message, link, watchdog, rows, found)
        except ProcessLostError as lost:
            self._link = None
            self._note_lost_instances(rows)
            # An operator or the kernel may have killed it; a bot that does it itself does it again.
            if lost.from_outside and may_excuse and self._excused_kills < _EXCUSED_KILLS:
                self._excused_kills += 1
                return None if self._has_forgotten else self._ask(rows, faults, may_excuse=False)
            if watchdog and watchdog.grace and lost.fault.kind == FaultKind.CPU_LIMIT:
                self._setting.without_grace.add(self.bot_function)
            if watchdog:
                self.thinking_seconds += watchdog.waited + max(0.0, watchdog.cpu - self._cpu_counted)
            guilty = watchdog.row if watchdog else rows.start
            faults |= {row: fault for row, fault in found.items() if row < guilty} | {guilty: lost.fault}
            return guilty
        cpu = max(self._cpu_counted, link.process.cpu_seconds())
        self.thinking_seconds += cpu - self._cpu_counted + (watchdog.waited if watchdog else 0.0)
        self._cpu_counted, self._answered_at = cpu, time.monotonic()
        faults |= found
        return None

    def _note_lost_instances(self, rows: range) -> None:
        """The caller must then rebuild them before it asks on."""
        if self.memory:
            self.memory.losses += 1
            self._has_forgotten = self.memory.news.instances[rows.start] != ALONE

    def _check_idle_time(self, link: Link) -> None:
        move_time = self._setting.limits.move_time
        if link.process.cpu_seconds() - self._cpu_counted > max(1.0, move_time):
            link.abandon(Fault(FaultKind.CPU_LIMIT, "used CPU time in a thread between its decisions"))

    def _watchdog(
        self, link: Link, rows: range, is_first: bool, asked_at: float, first_look: float
    ) -> Watchdog:
        limits = self._setting.limits
        # A bot may load weights or compile helpers when it first needs them.
        has_grace = is_first and self.bot_function not in self._setting.without_grace
        grace = min(limits.load_time, _GRACE_IN_MOVES * limits.move_time) if has_grace else 0.0
        progress = partial(self._rows_done, rows)
        watchdog = Watchdog(
            link.process, limits.move_time, limits.wait_time, link.resident_limit, progress, rows, grace
        )
        watchdog.count_from(asked_at, self._cpu_counted)
        watchdog.interval = first_look
        watchdog.cancelled = self._setting.cancelled
        watchdog.allowance = self.thinking_limit - self.thinking_seconds
        return watchdog

    def _rows_done(self, rows: range) -> int:
        """A plain bot's answers show that, which spares it a write for each row."""
        if not self._is_interpreted:
            return int(self._progress[0])
        unanswered = np.flatnonzero(self._answers[rows.start : rows.stop] == UNANSWERED)
        return int(unanswered[0]) if len(unanswered) else len(rows)

    def _take(
        self, message: Message, link: Link, watchdog: Watchdog, rows: range, faults: dict[int, Fault]
    ) -> None:
        match message:
            case {"row": int(row)} if row in rows and row not in faults:
                fault = faults[int(row)] = link.fault_in(message)
                watchdog.next_step()
                if fault.kind.costs_process:
                    watchdog.row = int(row)
                    link.abandon(fault)
            case {"redo": True} if self._redos < MAX_REDOS:
                self._redos += 1
                faults.clear()
                self._note_lost_instances(rows)
                watchdog.start_over()
            case {"observed": habit} if habit in HABITS:
                self.observed.add(habit)
            case _:
                link.abandon()

    def _start(self) -> Link:
        setting, bundle, started = self._setting, self._bundle, time.perf_counter()
        code = bundle.code_hash, self.bot_function.function
        job = {
            "job": "play",
            "function": self.bot_function.function,
            "form": self._form,
            "game": self.bot_function.game,
            "rules": setting.rules.tobytes().hex(),
            "shared": self._exchange.paths,
            "values": bundle.values,
            "blob": blobs.recall(*code) if self._form == "compiled" else None,
        }
        folder = setting.scratch.copy_of(bundle)
        numba = numba_use(bundle, self.bot_function.form == "compiled", has_code=bool(job["blob"]))
        process = start_process(setting.scratch, numba, self._exchange, self._output)
        link = self._link = Link(process, setting.limits)
        link.begin(bundle, folder, job)
        for message in link.loading(most=2, cancelled=setting.cancelled):
            if "fault" in message:
                fault = link.fault_in(message)
                kind = fault.kind if fault.kind.costs_process else FaultKind.EXIT
                link.abandon(Fault(kind, f"{fault.message} (while loading)", fault.traceback))
            if not job["blob"]:
                blobs.keep(*code, message.get("blob"))
        self._is_first_request, self._redos, self._cpu_counted = True, 0, process.cpu_seconds()
        self.loads.append(link.import_seconds)
        setting.starting_seconds += time.perf_counter() - started
        return link

    def _stop(self) -> None:
        link, self._link = self._link, None
        if link:
            link.close()


def _any_legal(rows: np.ndarray) -> np.ndarray:
    return np.bitwise_count((rows["legal"] & -rows["legal"]) - 1)
