"""Notices a bot that uses global random generators or a clock, and makes the first repeatable."""

import random
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import FrameType
from typing import Any

import numpy as np

from sim.players.inside.blame import Blame
from sim.players.inside.cpython_internals import (
    generator_state_at,
    numpy_generator_state,
    python_generator_state,
)

_LOW_32_BITS = 2**32 - 1
_PYTHON_HINT = re.compile(r"(?<![.\w])random\.(?!Random\b)\w+\(|from\s+random\s+import|import\s+random\s+as")
_NUMPY_HINT = re.compile(
    r"\b(?:np|numpy)\.random\b(?!\.(?:default_rng|[A-Z]))|from\s+numpy\s+import.*\brandom\b"
)
_DATETIME_HINT = re.compile(r"\.(?:utc)?now\(")
_PROBATION = 5000  # decisions without a draw, after which a hint from the source is dropped
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")
_PROFILED_REQUESTS = 2


@dataclass(eq=False)
class _Generator:
    seed: Callable[[int], object]
    state: list[memoryview]  # its position and its first words, one of which changes with every draw


def _python_generator() -> _Generator:
    return _Generator(random.seed, python_generator_state())


def _numpy_generator() -> _Generator:
    return _Generator(lambda key: np.random.seed(key & _LOW_32_BITS), numpy_generator_state())


def _numba_generator() -> _Generator:
    from sim.engine.jit.numba_internals import generator_addresses, seed_generator

    addresses = generator_addresses()

    def seed(key: int) -> None:
        for address in addresses:
            seed_generator(address, key & _LOW_32_BITS)

    return _Generator(seed, [generator_state_at(address) for address in addresses])


def seed_for_import() -> None:
    random.seed(0)
    np.random.seed(0)
    if "numba" in sys.modules:
        _numba_generator().seed(0)


class GlobalGenerators:
    """Seeding costs more than a plain decision, so only the generators that a bot uses are seeded.

    The source gives a first guess. A draw from any other shows in its state, after the batch.
    """

    def __init__(self, source: str, compiled: bool, seed_all: bool = False) -> None:
        hinted = {}
        if not compiled:
            hinted[_python_generator()] = bool(_PYTHON_HINT.search(source))
            hinted[_numpy_generator()] = bool(_NUMPY_HINT.search(source))
        if "numba" in sys.modules:
            hinted[_numba_generator()] = False
        self.seeded = [generator for generator, hint in hinted.items() if hint or seed_all]
        self.were_used = False
        self._unseeded = [generator for generator in hinted if generator not in self.seeded]
        self._probation = float("inf") if seed_all else _PROBATION
        self.note_unseeded()

    def seeding(self, function: Callable[..., Any], key: int, *arguments: object) -> Any:
        """Call the function with the generators seeded from `key`."""
        for generator in self.seeded:
            generator.seed(key)
        if self.were_used:
            return function(*arguments)
        self._probation -= 1
        before = _states(self.seeded)
        try:
            return function(*arguments)
        finally:
            self.were_used = before != _states(self.seeded)

    def before_batch(self) -> None:
        if self._probation <= 0 and self.seeded and not self.were_used:
            self.seeded, self._unseeded = [], self._unseeded + self.seeded
            self.note_unseeded()

    def caught_unseeded(self) -> bool:
        """Whether the batch drew from an unseeded generator, which is seeded from now on."""
        if b"".join(self._live_states) == self._all_states:
            return False
        changes = zip(self._unseeded, self._states, _states(self._unseeded), strict=True)
        self.seeded += [generator for generator, before, after in changes if before != after]
        self._unseeded = [generator for generator in self._unseeded if generator not in self.seeded]
        self.were_used = True
        self.note_unseeded()
        return True

    def note_unseeded(self) -> None:
        self._live_states = [part for generator in self._unseeded for part in generator.state]
        self._states = _states(self._unseeded)
        self._all_states = b"".join(self._states)


def _states(generators: list[_Generator]) -> list[bytes]:
    return [b"".join(generator.state) for generator in generators]


class ClockDetector:
    """Wraps the clocks of `time`, so it must be made before the bot is imported."""

    def __init__(self, blame: Blame, source: str) -> None:
        self._blame = blame
        self._was_read = self._was_told = False
        # `datetime` cannot be wrapped, so a bot that names it is profiled for a while.
        self._to_profile = _PROFILED_REQUESTS if _DATETIME_HINT.search(source) else 0
        for name in (*_CLOCKS, *(f"{name}_ns" for name in _CLOCKS)):
            if hasattr(time, name):
                setattr(time, name, staticmethod(partial(self._read, getattr(time, name))))
        if "timeit" in sys.modules:
            vars(sys.modules["timeit"])["default_timer"] = time.perf_counter

    def is_read_by(self, answer: Callable[[range], None], rows: range) -> bool:
        """Answer the rows. True the first time that the bot's own code reads a clock in doing so."""
        self._was_read = self._was_told
        if self._to_profile:
            self._to_profile -= 1
            sys.setprofile(self._profile)
            answer(rows)
            sys.setprofile(None)
        else:
            answer(rows)
        is_news, self._was_told = self._was_read and not self._was_told, self._was_read
        return is_news

    def _read(self, clock: Callable[..., float], *arguments: int) -> float:
        self._was_read = self._was_read or self._blame.is_own(sys._getframe(1).f_code.co_filename)
        return clock(*arguments)

    def _profile(self, frame: FrameType, event: str, called: Any) -> None:
        is_clock = event == "c_call" and called.__name__ in ("now", "utcnow")
        if is_clock and self._blame.is_own(frame.f_code.co_filename):
            self._was_read = True
            sys.setprofile(None)
