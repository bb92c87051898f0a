"""The limits, with clocks that the test moves."""

from types import SimpleNamespace

import pytest

from sim.engine.faults import FaultKind
from sim.players.hosts import watchdog
from sim.players.hosts.watchdog import Watchdog

TICK = 1 / 16  # longer than the time between two looks


class FakeProcess:
    def __init__(self):
        self.now = self.cpu = 0.0
        self.rows_done, self.runnable = 0, True

    def cpu_seconds(self):
        return self.cpu

    def is_runnable(self):
        return self.runnable

    def resident_bytes(self):
        return 0

    def spend(self, dog, seconds, cpu_share, runnable=True):
        """The kind of the first fault in that time."""
        self.runnable = runnable
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            self.cpu += TICK * cpu_share
            if fault := dog.check():
                return fault.kind
        return None


@pytest.fixture
def process(monkeypatch):
    process = FakeProcess()
    monkeypatch.setattr(watchdog, "time", SimpleNamespace(monotonic=lambda: process.now))
    return process


def watching(process, **options):
    return Watchdog(process, 1, 2, progress=lambda: process.rows_done, rows=range(3), **options)


def test_queueing_for_a_core_counts_against_no_limit(process):
    dog = watching(process)
    assert process.spend(dog, 64, cpu_share=1 / 128) is None
    assert (dog.cpu, dog.waited) == (0.5, 0)


def test_sleeping_counts_against_the_limit_on_waiting(process):
    dog = watching(process)
    assert process.spend(dog, 2, cpu_share=0, runnable=False) is None
    assert process.spend(dog, TICK, cpu_share=0, runnable=False) == FaultKind.WAIT_LIMIT


def test_time_in_which_alea_itself_was_stopped_is_not_waiting(process):
    dog = watching(process)
    process.now += 3600
    assert process.spend(dog, 1, cpu_share=0, runnable=False) is None


def test_each_row_has_the_limit_and_only_the_first_has_the_grace(process):
    dog = watching(process, grace=3)
    assert process.spend(dog, 4, cpu_share=1) is None
    process.rows_done = 1
    assert process.spend(dog, 1 + TICK, cpu_share=1) is None
    assert (process.spend(dog, TICK, cpu_share=1), dog.row) == (FaultKind.CPU_LIMIT, 1)


def test_the_allowance_covers_computing_and_waiting_together(process):
    dog = watching(process)
    dog.allowance = 1
    assert process.spend(dog, 0.5, cpu_share=1) is None
    assert process.spend(dog, 0.5, cpu_share=0, runnable=False) is None
    assert process.spend(dog, TICK, cpu_share=1) == FaultKind.CPU_LIMIT
