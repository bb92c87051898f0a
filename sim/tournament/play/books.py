"""What is noted while a shard is played: the bots' times, faults and prints, and how far the shard is."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from sim.engine.faults import Fault, FaultKind
from sim.engine.outcomes import Games
from sim.stats.summary import (
    DECISIONS,
    EXAMPLES_KEPT,
    FAULT,
    LOADING_NS,
    LOADS,
    MESSAGES,
    OUTPUT,
    THINKING_NS,
)

Report = Callable[[Callable[[], int]], None]  # it may ask how many games are played, and may raise to stop
_OUTPUT_KEPT = 2000
_CLOSING_SHARE = 0.06  # of a shard's time goes to checking its bots, and to its tallies


class Books:
    def __init__(self, games: Games, report: Report | None) -> None:
        self.amounts: Counter[tuple[int, str]] = Counter()  # by bot and kind of conduct
        self._games, self._report = games, report
        self._faults: dict[tuple[int, int], Fault] = {}
        self._faults_noted: Counter[tuple[int, bool]] = Counter()
        self._outputs: list[dict[str, Any]] = []
        self._finished = self._in_play = self._decisions = 0
        self._decisions_expected, self._closed = 1.0, 0.0

    def begin_group(self, games: int, decisions_expected: float) -> None:
        self._in_play, self._decisions, self._decisions_expected = games, 0, max(1.0, decisions_expected)

    def end_group(self, games: int) -> None:
        self._finished, self._in_play = self._finished + games, 0

    def note_decisions(self, count: int) -> None:
        self._decisions += count
        if self._report:
            self._report(self._games_played)

    def note_closing(self, share: float) -> None:
        """That share of the work which follows the games is done."""
        self._closed = share
        self.note_decisions(0)

    def _games_played(self) -> int:
        """An estimate, below the shard's games. A group's games end together, so decisions tell more."""
        share = self._decisions / self._decisions_expected
        below_one = share / (1 + share**6) ** (1 / 6)  # still grows where games are longer than expected
        played = self._finished + below_one * self._in_play
        return int(played * (1 - _CLOSING_SHARE * (1 - self._closed)))

    def note_fault(self, game: int, seat: int, fault: Fault) -> None:
        kind = int(self._games.bots[game, seat]), fault.kind.costs_process
        self._faults_noted[kind] += 1
        if self._faults_noted[kind] <= EXAMPLES_KEPT:
            self._faults[game, seat] = fault

    def add_time(self, bot: int, decisions: int, seconds: float, messages: int = 0) -> None:
        self.amounts[bot, MESSAGES] += messages
        self.amounts[bot, DECISIONS] += decisions
        self.amounts[bot, THINKING_NS] += round(seconds * 1e9)

    def add_loads(self, bot: int, seconds: list[float]) -> None:
        self.amounts[bot, LOADS] += len(seconds)
        self.amounts[bot, LOADING_NS] += round(sum(seconds) * 1e9)

    def add_output(self, bot: int, printed: str) -> None:
        game = int(self._games.numbers[0])
        self._outputs.append(
            {"reason": OUTPUT, "bot": bot, "game": game, "margin": 0, "message": printed[:_OUTPUT_KEPT]}
        )

    def examples(self) -> list[dict[str, Any]]:
        faults = [
            {
                "reason": FAULT,
                "bot": int(self._games.bots[game, seat]),
                "game": int(self._games.numbers[game]),
                "seat": seat,
                "margin": fault.kind.costs_process - (fault.kind == FaultKind.DISQUALIFIED),  # gravest first
                "kind": fault.kind.label,
                "message": fault.message,
                "traceback": fault.traceback,
            }
            for (game, seat), fault in self._faults.items()
        ]
        return faults + self._outputs
