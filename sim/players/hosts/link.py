"""The conversation with one bot's process. Nothing that comes from it is trusted.

A host sends lines: a JSON object is a message, a full stop ends a reply, and any other is part of
the stack that Python writes when it crashes or is asked where it is.
"""

import json
import os
import re
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from sim.engine.faults import Fault, FaultKind
from sim.errors import AleaError
from sim.players.bundle import Bundle
from sim.players.confine import confinement_gap
from sim.players.hosts.exchange import Exchange
from sim.players.hosts.process import NumbaUse, Output, Process
from sim.players.hosts.scratch import Scratch
from sim.players.hosts.watchdog import Watchdog
from sim.players.inside.protocol import END_OF_REPLY, MAX_LINE_BYTES, TRACEBACK_CHARACTERS
from sim.players.limits import Limits
from sim.players.text import harmless, one_line

Message = dict[str, Any]

_START_SECONDS = 120
_CPU_BETWEEN_MEMORY_CHECKS = 0.05
_EMPTY_REPLY = END_OF_REPLY + b"\n"
_STACK_SECONDS = 0.2
_STACK_LINES = 200
_FRAME = re.compile(r'  File ".*[/\\]bundle\d+[/\\](.+)", line (\d+) in (.*)')
_SENT_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT")
_UNREADABLE = Fault(FaultKind.CRASH, "sent data that Alea cannot read")


class ProcessLostError(Exception):
    """The process has ended. `from_outside` says that it looks killed by someone else."""

    def __init__(self, fault: Fault, from_outside: bool = False) -> None:
        self.fault, self.from_outside = fault, from_outside


def can_confine() -> bool:
    return confinement_gap() is None


class Link:
    def __init__(self, process: Process, limits: Limits) -> None:
        self.process = process
        self.resident_limit = float("inf")
        self.import_seconds = 0.0  # of CPU and of waiting
        self._limits = limits
        self._cpu_at_memory_check = 0.0
        self._open, self._has_hung_up = True, False
        self._unread = bytearray()
        self._stack: list[bytes] = []

    def begin(self, bundle: Bundle, folder: Path, job: Message) -> None:
        """Hand over the job, and wait until the process has confined itself and is about to import."""
        setup = {"folder": str(folder), "entry": bundle.entry, "memory": self._limits.memory, **job}
        try:
            self.send(json.dumps(setup).encode() + b"\n")
            list(self.reply(Watchdog(self.process, _START_SECONDS, _START_SECONDS), most=0))
        except ProcessLostError as lost:
            if lost.from_outside:
                raise
            last_line = one_line(self.process.output.take().strip().rpartition("\n")[2])
            raise AleaError(f"A process for a bot did not start: {last_line or lost.fault.message}") from None
        self.resident_limit = self.process.resident_bytes() + self._limits.memory

    def check_memory(self, cpu_seconds: float) -> None:
        """Catch memory that was filled in many short requests, and hidden from the kernel's limit.

        Filling memory takes CPU time, so there is no need to look until some more has been used.
        """
        if cpu_seconds - self._cpu_at_memory_check > _CPU_BETWEEN_MEMORY_CHECKS:
            self._cpu_at_memory_check = cpu_seconds
            if self.process.resident_bytes() > self.resident_limit:
                self.abandon(Fault(FaultKind.MEMORY_LIMIT, "used more memory than its limit"))

    def loading(self, most: int, cancelled: threading.Event | None = None) -> Iterator[Message]:
        """The reply of a host that imports its bot. All that follows the first message is compiling."""
        seconds = min(self._limits.load_time, self._limits.import_time)
        watchdog = Watchdog(self.process, seconds, seconds, self.resident_limit)
        watchdog.cancelled = cancelled
        for message in self.reply(watchdog, most):
            self.import_seconds = self.import_seconds or watchdog.seconds
            watchdog.next_step(self._limits.compile_time)
            yield message
        self.import_seconds = self.import_seconds or watchdog.seconds

    def send(self, data: bytes) -> None:
        try:
            self.process.write(data)
        except (BlockingIOError, TimeoutError):
            self.abandon()
        except OSError:
            pass  # it is gone, and `reply` will find out how

    def is_answered_at_once(self, request: bytes, seconds: float) -> bool:
        """Send it. True if an empty reply comes within that time; any other is left for `reply`."""
        self.send(request)
        self._read(seconds)
        if self._unread != _EMPTY_REPLY:
            return False
        self._unread.clear()
        return True

    def _read(self, seconds: float) -> None:
        chunk = self.process.read(seconds)
        if chunk:
            self._unread += chunk
        elif chunk is not None:
            self._has_hung_up = True

    def reply(self, watchdog: Watchdog, most: int) -> Iterator[Message]:
        """The messages of one reply, `most` at most. Raises ProcessLostError, with the process ended."""
        while True:
            for line in self._lines():
                if line == END_OF_REPLY:
                    return
                if not line.startswith(b"{"):
                    self._keep_stack_line(line)
                elif (most := most - 1) < 0:
                    self.abandon()
                else:
                    yield self._parse(line)
            if self._has_hung_up:
                self._report_loss(watchdog)
            if len(self._unread) > MAX_LINE_BYTES:
                self.abandon()
            waited = watchdog.waited
            if fault := watchdog.check():
                self._ask_where()
                self.abandon(self._located(fault))
            if watchdog.waited > waited:
                self._read(0)
                if END_OF_REPLY in self._unread.split(b"\n")[:-1]:  # it was only waiting for the next request
                    watchdog.waited = waited
            if b"\n" not in self._unread:
                self._read(watchdog.interval)

    def abandon(self, fault: Fault = _UNREADABLE) -> NoReturn:
        self.close()
        raise ProcessLostError(fault)

    def close(self) -> int | None:
        was_open, self._open = self._open, False
        return self.process.end() if was_open else None

    def fault_in(self, message: Message) -> Fault:
        """The fault that a host reports of itself."""
        match message:
            case {"fault": int(kind), "message": str(text), "traceback": str(traceback)} if (
                FaultKind.EXCEPTION <= kind <= FaultKind.MEMORY_LIMIT
            ):
                return Fault(FaultKind(kind), one_line(text, 600), harmless(traceback, TRACEBACK_CHARACTERS))
        self.abandon()

    def _lines(self) -> Iterator[bytes]:
        while (end := self._unread.find(b"\n")) >= 0:
            line = bytes(self._unread[:end])
            del self._unread[: end + 1]
            yield line

    def _parse(self, line: bytes) -> Message:
        try:
            message: Message = json.loads(line)
        except (ValueError, RecursionError):
            self.abandon()
        return message

    def _keep_stack_line(self, line: bytes) -> None:
        if len(self._stack) < _STACK_LINES:
            self._stack.append(line[:1000])

    def _report_loss(self, watchdog: Watchdog) -> NoReturn:
        status = self.close()
        watchdog.read_progress()
        if status is None:
            raise ProcessLostError(Fault(FaultKind.CRASH, "was killed"), from_outside=True)
        if 0 <= status < 256:
            raise ProcessLostError(Fault(FaultKind.EXIT, f"ended its process with exit status {status}"))
        name = f"status {status:#x}"  # Windows reports a crash as a large status
        with suppress(ValueError):
            name = signal.Signals(-status).name
        fault = self._located(Fault(FaultKind.CRASH, f"crashed ({name})"))
        raise ProcessLostError(fault, from_outside=name in _SENT_FROM_OUTSIDE)

    def _ask_where(self) -> None:
        if not hasattr(signal, "SIGUSR1"):
            return
        with suppress(OSError):
            os.kill(self.process.pid, signal.SIGUSR1)
        deadline = time.monotonic() + _STACK_SECONDS
        while time.monotonic() < deadline and not any(b"serve.py" in line for line in self._stack):
            chunk = self.process.read(_STACK_SECONDS / 10)
            if chunk == b"":
                return
            self._unread += chunk or b""
            for line in self._lines():
                self._keep_stack_line(line)

    def _located(self, fault: Fault) -> Fault:
        matches = (_FRAME.fullmatch(line.decode("unicode_escape", "replace")) for line in self._own_lines())
        frames = [match.groups() for match in matches if match]
        if not frames:
            return fault
        stack = "".join(f'  File "{file}", line {line}, in {name}\n' for file, line, name in reversed(frames))
        message = one_line(f"{frames[0][0]}:{frames[0][1]} {fault.message}")
        return Fault(fault.kind, message, harmless(stack, TRACEBACK_CHARACTERS))

    def _own_lines(self) -> list[bytes]:
        """The stack's lines, with every backslash that does not spell a character made a slash."""
        return [re.sub(rb"\\(?!x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})", b"/", line) for line in self._stack]


def numba_use(bundle: Bundle, is_compiled: bool, has_code: bool) -> NumbaUse:
    """A guess, which only saves time: a host that needs more than it was given gets that by itself."""
    if bundle.imports_numba or (is_compiled and not has_code):
        return NumbaUse.COMPILING
    return NumbaUse.LOADING if is_compiled else NumbaUse.NONE


def start_process(scratch: Scratch, numba: NumbaUse, exchange: Exchange | None, output: Output) -> Process:
    if can_confine():
        from sim.players.hosts.forked import ForkedProcess

        return ForkedProcess(numba, exchange.handles if exchange else [], output)
    from sim.players.hosts.spawned import SpawnedProcess

    return SpawnedProcess(scratch, output)
