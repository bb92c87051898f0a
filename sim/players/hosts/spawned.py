"""Unconfined hosts, for systems without Landlock: plain subprocesses, by means that Windows has too."""

import os
import queue
import tempfile
import threading
import time
from contextlib import suppress
from subprocess import PIPE, TimeoutExpired
from typing import IO

import psutil

from sim.players.hosts.process import OUTPUT_BYTES, Output, Process, start_main
from sim.players.hosts.scratch import Scratch

_QUEUED_CHUNKS = 16
_EXIT_SECONDS = 2
_BUSY_CPU_SECONDS, _BUSY_FOR_SECONDS = 0.009, 0.25  # one clock tick in a quarter of a second


class SpawnedProcess(Process):
    def __init__(self, scratch: Scratch, output: Output) -> None:
        self.output = output
        self._scratch = scratch
        self._printed = tempfile.TemporaryFile("a+b", buffering=0, dir=scratch.folder)  # noqa: SIM115
        self._child = start_main("sim.players.inside.serve", stdin=PIPE, stdout=PIPE, stderr=self._printed)
        self.pid = self._child.pid
        scratch.adopt(self.pid)
        self._meter = psutil.Process(self.pid)
        self._hung_up = self._ended = False
        self._cpu_when_busy = self._busy_at = 0.0
        # Windows cannot wait on a pipe with a timeout, so a thread does the waiting.
        self._chunks: queue.Queue[bytes] = queue.Queue(_QUEUED_CHUNKS)
        threading.Thread(target=self._relay, args=[self._child.stdout], daemon=True).start()

    def _relay(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), 2**16):
                if self._ended:
                    return
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def write(self, data: bytes) -> None:
        assert self._child.stdin
        self._child.stdin.write(data)
        self._child.stdin.flush()

    def read(self, timeout: float) -> bytes | None:
        chunk = None
        with suppress(queue.Empty):
            chunk = self._chunks.get(timeout=timeout)
        self._hung_up |= chunk == b""
        if os.fstat(self._printed.fileno()).st_size > OUTPUT_BYTES:
            self.collect_output()
        return chunk

    def collect_output(self) -> None:
        if size := os.fstat(self._printed.fileno()).st_size:
            self._printed.seek(0)
            self.output.add(self._printed.read(min(size, OUTPUT_BYTES)), dropped=max(0, size - OUTPUT_BYTES))
            self._printed.truncate(0)
            self._printed.seek(0)

    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):
            times = self._meter.cpu_times()
            return times.user + times.system
        return 0.0

    def is_runnable(self) -> bool:
        """A guess from recent use of the CPU, since macOS and Windows call a sleeping process "running"."""
        now, cpu = time.monotonic(), self.cpu_seconds()
        if cpu - self._cpu_when_busy >= _BUSY_CPU_SECONDS:
            self._cpu_when_busy, self._busy_at = cpu, now
        return now - self._busy_at < _BUSY_FOR_SECONDS

    def end(self) -> int | None:
        self._ended = True
        if self._hung_up:
            with suppress(TimeoutExpired):
                self._child.wait(_EXIT_SECONDS)
        self._child.kill()
        self._scratch.forget(self.pid)
        status = self._child.wait()
        with suppress(queue.Empty):
            while True:
                self._chunks.get_nowait()
        self.collect_output()
        self._printed.close()
        assert self._child.stdin
        with suppress(OSError):
            self._child.stdin.close()
        return status
