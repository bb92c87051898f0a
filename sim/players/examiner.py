"""Puts decisions to a bot under check, within a budget of the bot's own thinking time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from sim.engine.faults import Fault, FaultKind
from sim.engine.memory.transcript import Transcript
from sim.players.hosts.host import Host

BUDGET_SECONDS = 0.4
NO_MOVE = -1
_FEWEST_DECISIONS = 3
_GROWTH = 8
_KEPT_FROM_A_CALL = 4


class Questions(NamedTuple):
    rows: np.ndarray
    keys: np.ndarray

    def at(self, places: np.ndarray | slice) -> "Questions":
        return Questions(self.rows[places], self.keys[places])


class Examiner:
    """A policy that remembers some answers, and answers for the bot once that has lost its process."""

    def __init__(self, host: Host, on_fault: Callable[[Fault, np.ndarray], None]) -> None:
        self.host, self._on_fault = host, on_fault
        self.rows, self.keys, self.moves, self.memory = host.rows, host.keys, host.moves, host.memory
        self.transcripts: list[Transcript] = []  # of a class bot: one for each call of `follow`
        self.is_lost = False
        self.seconds, self.timed = 0.0, 0  # without the first call, in which a bot may load its weights
        self._kept: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []

    @property
    def seconds_a_decision(self) -> float | None:
        return self.seconds / self.timed if self.timed else None

    def affordable(self, seconds: float) -> int:
        """How many decisions the bot would make in that time."""
        return int(seconds * self.timed / (self.seconds + 1e-9))

    def decide(self, count: int) -> dict[int, Fault]:
        # Decisions in the bot's own games may take far longer than those by which their number was planned.
        if self.is_lost or (self.seconds > 5 * BUDGET_SECONDS and self.timed >= _FEWEST_DECISIONS):
            return dict.fromkeys(range(count), Fault(FaultKind.DISQUALIFIED))
        host = self.host
        decisions, seconds = host.decisions, host.thinking_seconds
        faults = host.decide(count)
        for row, fault in faults.items():
            self.is_lost |= fault.kind.costs_process
            if fault.kind != FaultKind.DISQUALIFIED:
                self._on_fault(fault, self.rows[row : row + 1])
        if decisions and not self.is_lost:
            self.seconds += host.thinking_seconds - seconds
            self.timed += count
        for transcript in self.transcripts[-1:]:
            transcript.note(count, faults, most=max(_FEWEST_DECISIONS, self.affordable(BUDGET_SECONDS / 2)))
        kept = [row for row in range(count)[-_KEPT_FROM_A_CALL:] if row not in faults]
        self._kept.append((self.rows[kept], self.keys[kept], self.moves[kept]))
        return faults

    def follow(self) -> None:
        """Keep what happens in one of the next games, if it is a class bot."""
        if self.memory:
            self.transcripts.append(Transcript(self, self.memory))

    def ask(self, questions: Questions) -> np.ndarray:
        """The moves of one call, with `NO_MOVE` for a fault."""
        count = len(questions.rows)
        self.rows[:count], self.keys[:count] = questions
        faults = self.decide(count)
        moves = self.moves[:count].copy()
        moves[list(faults)] = NO_MOVE
        return moves

    def ask_in_budget(self, questions: Questions, seconds: float, singly: bool = False) -> np.ndarray:
        """The moves for as many of the first questions as the time allows."""
        calls = self._calls(len(questions.rows), self.seconds + seconds, singly)
        return np.concatenate([self.ask(questions.at(call)) for call in calls] or [np.zeros(0, np.int64)])

    def _calls(self, count: int, until: float, singly: bool) -> Iterator[slice]:
        done = 0
        while done < count and not self.is_lost and (self.seconds < until or done < _FEWEST_DECISIONS):
            size = 1 if singly else max(1, min(_GROWTH * done, self.affordable(until - self.seconds)))
            yield slice(done, done + size)
            done += size

    def answered(self, most: int) -> tuple[Questions, np.ndarray]:
        """Some of the sound decisions so far and their moves, the latest first."""
        rows, keys, moves = zip(*self._kept, strict=True)
        questions = Questions(np.concatenate(rows, dtype=self.rows.dtype), np.concatenate(keys))
        count = len(questions.keys)
        places = np.linspace(count - 1, 0, min(count, most)).astype(int)
        return questions.at(places), np.concatenate(moves)[places]
