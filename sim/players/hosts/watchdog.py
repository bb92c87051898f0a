"""Holds a working process to its limits, from outside, by looking at it now and then."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError

from sim.engine.faults import Fault, FaultKind
from sim.players.hosts.process import Process

_ALLOWANCE = 0.01  # CPU seconds for Alea's own work in the host, such as building the views


def interval_for(cpu_limit: float, due: float = float("inf")) -> float:
    """Seconds until a look. Only a look finds a bot asleep, so one comes when the answers are `due`."""
    return min(0.05, max(0.002, min(due, cpu_limit / 10)))


class Watchdog:
    """Times each step of one request. A step is timed from when it is first seen, so never too long.

    `progress` tells how many rows the host says it has done. It is believed only within `rows` and going
    forward, so a lie wins no more time than the rows were due together.
    """

    def __init__(
        self,
        process: Process,
        cpu_limit: float,
        wait_limit: float,
        resident_limit: float = float("inf"),
        progress: Callable[[], int] | None = None,
        rows: range = range(1),
        grace: float = 0.0,
    ) -> None:
        self.interval = self._usual_interval = interval_for(cpu_limit)  # a shorter one grows to the usual
        self.grace = grace  # more CPU seconds for the first step; 0 once that is over
        self.cancelled: threading.Event | None = None  # ends the wait, in a thread that Ctrl-C misses
        self.allowance = float("inf")  # seconds of CPU and of waiting, for all steps together
        self.waited = 0.0  # over all steps
        self.row = self._furthest = rows.start
        self._process, self._progress, self._rows = process, progress, rows
        self._cpu_limit, self._wait_limit, self._resident_limit = cpu_limit, wait_limit, resident_limit
        self._looked_at = time.monotonic()
        self.cpu = self._cpu_at_first = self._cpu_before_step = process.cpu_seconds()
        self._waited_before_step = 0.0

    @property
    def seconds(self) -> float:
        """Of CPU and of waiting, over all steps until the last look."""
        return self.cpu - self._cpu_at_first + self.waited

    def count_from(self, moment: float, cpu: float) -> None:
        """For a request that is older than the watchdog: count its waiting and its CPU time too."""
        self._looked_at, self.cpu, self._cpu_at_first = moment, cpu, cpu

    def next_step(self, cpu_limit: float | None = None) -> None:
        self._cpu_limit = cpu_limit or self._cpu_limit
        self._cpu_before_step = max(self.cpu, self._process.cpu_seconds())
        self._waited_before_step = self.waited
        self.grace = 0.0

    def start_over(self) -> None:
        self._furthest = self._rows.start
        self.next_step()

    def read_progress(self) -> None:
        if self._progress is not None:
            self.row = self._rows[min(max(self._progress(), 0), len(self._rows) - 1)]
        if self.row > self._furthest:
            self._furthest = self.row
            self.next_step()

    def check(self) -> Fault | None:
        """The limit that the step at `row` has passed, if any."""
        now = time.monotonic()
        if now - self._looked_at < self.interval:
            return None
        if self.cancelled and self.cancelled.is_set():
            raise CancelledError
        # A long gap means that the watchdog was kept from looking (Ctrl-Z, a closed lid), so it is cut.
        elapsed = min(now - self._looked_at, 4 * self.interval)
        cpu = max(self.cpu, self._process.cpu_seconds())
        if not self._process.is_runnable():
            self.waited += max(0.0, elapsed - (cpu - self.cpu))
        self._looked_at, self.cpu = now, cpu
        self.interval = min(self._usual_interval, 2 * self.interval)
        self.read_progress()
        if cpu - self._cpu_before_step > self._cpu_limit + self.grace + _ALLOWANCE:
            return Fault(FaultKind.CPU_LIMIT, f"used over {self._cpu_limit:g} s of CPU time")
        if self.waited - self._waited_before_step > self._wait_limit:
            return Fault(FaultKind.WAIT_LIMIT, f"slept or waited for over {self._wait_limit:g} s")
        if self.seconds > self.allowance:
            return Fault(FaultKind.CPU_LIMIT, "exceeded the limit on its mean thinking time")
        if self._process.resident_bytes() > self._resident_limit:
            return Fault(FaultKind.MEMORY_LIMIT, "used more memory than its limit")
        return None
