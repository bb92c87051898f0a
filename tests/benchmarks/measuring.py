"""Runs the real command, and measures it from outside."""

import contextlib
import json
import os
import subprocess
import tempfile
import time
from typing import NamedTuple

import psutil

from tests.support.processes import ALEA


class Measured(NamedTuple):
    report: dict
    seconds: float
    peak_bytes: int  # of all its processes together, with shared pages counted once
    cpu_seconds: float  # of the whole machine, so it must be idle otherwise

    @property
    def games_a_second(self):
        return self.report["games"] / self.report["play_seconds"]

    @property
    def decisions_a_second(self):
        return sum(bot["decisions"] for bot in self.report["bots"]) / self.report["play_seconds"]


def measured(*words, watch_memory=False, alea=ALEA):
    with tempfile.TemporaryFile() as output:
        started, cpu, peak = time.perf_counter(), _busy_seconds(), 0
        process = psutil.Popen([alea, *map(str, words), "--json"], stdout=output, stderr=subprocess.DEVNULL)
        while watch_memory and process.poll() is None:
            peak = max(peak, _memory(process))
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(4)
        if process.wait():
            raise RuntimeError(f"alea {' '.join(map(str, words))} failed")
        seconds = time.perf_counter() - started
        output.seek(0)
        return Measured(json.load(output), seconds, peak, _busy_seconds() - cpu)


def _busy_seconds():
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


def _memory(root):
    total = 0
    with contextlib.suppress(psutil.NoSuchProcess):
        for process in [root, *root.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
    return total


@contextlib.contextmanager
def on_one_core():
    """Every process started here shares one core: driver, Ray, worker and bots."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
