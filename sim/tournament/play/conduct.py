"""Monitors hosted bots for what makes a run slow or unrepeatable."""

import math
from collections.abc import Callable
from contextlib import closing

import numpy as np

from sim.engine.faults import Fault
from sim.engine.memory.transcript import Transcript
from sim.players.bot_function import BotFunction
from sim.players.hosts.host import Host
from sim.players.hosts.pool import HostPool
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY
from sim.stats.summary import TOO_SLOW, UNSTEADY

_SAMPLE, _SAMPLE_SECONDS = 200, 0.25
_GROWTH_BETWEEN_CHECKS = 50
_SLACK_SECONDS = 2.0  # beyond the limit on mean time
_WARMING_SECONDS = 1.0  # more for each process, which may load weights when it first needs them


class Conduct:
    """Of one bot, over all of its processes in one worker."""

    def __init__(
        self, bot_function: BotFunction, pool: HostPool, mean_time: float | None, overtime: float
    ) -> None:
        """`overtime` is from before the run was resumed, so that an interruption brings no new slack."""
        self._bot_function, self._pool, self.mean_time = bot_function, pool, mean_time
        self._decisions, self._seconds = 0, 0.0
        self.overtime = overtime  # seconds beyond the limit on its mean time; negative if within it
        self._habits: set[str] = set()
        self._sample: list[tuple[bytes, int, int]] = []  # row, key, move
        self._transcript: Transcript | None = None  # in place of that, for a class bot
        self._sampled_host: Host | None = None  # only one, or the new process would see a deal twice
        self._next_check = 0

    @property
    def lost_processes(self) -> int:
        return self._pool.lost_processes.get(self._bot_function, 0)

    def raise_losses(self, count: int) -> None:
        self._pool.lost_processes[self._bot_function] = max(count, self.lost_processes)

    def seconds_left(self, count: int) -> float:
        """That the bot may take for its next `count` decisions, by the limit on its mean time."""
        if not self.mean_time:
            return math.inf
        return self.mean_time * count + _SLACK_SECONDS - self.overtime

    def note(
        self, host: Host, count: int, faults: dict[int, Fault], decisions: int, seconds: float, excused: float
    ) -> None:
        is_due = self._decisions >= self._next_check
        self._decisions += decisions
        self._seconds += seconds
        if self.mean_time:
            self.overtime += seconds - excused - self.mean_time * decisions
        self._habits |= host.observed
        if self.seconds_left(0) < 0:
            self._habits.add(TOO_SLOW)
            self.raise_losses(LOST_PROCESSES_TO_DISQUALIFY)
        # A transcript must begin with its game, so one is kept in case a check falls due.
        if self._sampled_host is None and (is_due or host.memory) and decisions:
            self._sampled_host = host
            self._transcript = Transcript(host, host.memory) if host.memory else None
        if host is self._sampled_host and decisions:
            self._add_to_sample(host, count, faults)

    def _add_to_sample(self, host: Host, count: int, faults: dict[int, Fault]) -> None:
        affordable = min(_SAMPLE, max(4, int(_SAMPLE_SECONDS * self._decisions / (self._seconds + 1e-9))))
        if self._transcript:
            self._transcript.note(count, faults, most=affordable)
            return
        for row in range(count)[-8:]:
            if row not in faults and len(self._sample) < affordable:
                self._sample.append((host.rows[row].tobytes(), int(host.keys[row]), int(host.moves[row])))

    def habits(self) -> set[str]:
        """Call this between shards: now and then it puts earlier decisions to a new process."""
        is_due = (self._sample or self._transcript) and self._decisions >= self._next_check
        if is_due and UNSTEADY not in self._habits and not self.lost_processes:
            self._next_check = self._decisions * _GROWTH_BETWEEN_CHECKS
            with closing(self._pool.fresh(self._bot_function)) as host:
                if not self._decides_alike(host):
                    self._habits.add(UNSTEADY)
            self._pool.lost_processes[self._bot_function] = 0  # the check is no game
        self._sample, self._transcript, self._sampled_host = [], None, None
        return self._habits

    def _decides_alike(self, host: Host) -> bool:
        if self._transcript and host.memory:
            return self._transcript.first_difference(host, host.memory) is None
        rows, keys, moves = zip(*self._sample[::-1], strict=True)
        host.rows[: len(rows)] = np.frombuffer(b"".join(rows), host.rows.dtype)
        host.keys[: len(rows)] = keys
        return not host.answer(len(rows)) and host.moves[: len(rows)].tolist() == list(moves)


class MonitoredPolicy:
    """A host, for the length of one shard."""

    def __init__(self, host: Host, conduct: Conduct, on_decisions: Callable[[int], None]) -> None:
        self.host, self._conduct, self._on_decisions = host, conduct, on_decisions
        self.rows, self.keys, self.moves, self.memory = host.rows, host.keys, host.moves, host.memory
        self.messages, self.decisions, self.seconds = 0, 0, 0.0
        host.mean_time = conduct.mean_time or math.inf

    def decide(self, count: int) -> dict[int, Fault]:
        host = self.host
        decisions, seconds = host.decisions, host.thinking_seconds
        warming = 0.0 if decisions else _WARMING_SECONDS
        host.thinking_limit = seconds + self._conduct.seconds_left(count) + warming
        faults = host.answer(count)
        decisions, seconds = host.decisions - decisions, host.thinking_seconds - seconds
        self.messages += 1
        self.decisions += decisions
        self.seconds += seconds
        self._conduct.note(host, count, faults, decisions, seconds, excused=min(seconds, warming))
        self._on_decisions(count)
        return faults
