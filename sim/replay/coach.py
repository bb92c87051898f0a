"""Finds the moves in a replay that cost most, judging each from the mover's row alone."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sim.engine.chance import secret, word, words
from sim.engine.policy import Inline
from sim.engine.rollouts import win_shares
from sim.errors import InvalidOptionError
from sim.estimate import Estimate
from sim.players.builtin import builtin_decision
from sim.replay.replayer import Replay, Step
from sim.stats.estimates import Z95

MOST_MARKS = 3  # for each seat
EFFORT = 1_200_000  # moves played out for one game. Counted, not timed, so that the advice repeats
_ASKINGS = 4  # the coach may mix its moves
_HEATS = 3
_HEAT_SAMPLES, _FINAL_SAMPLES = (4, 1000), (100, 4000)  # the fewest and the most


class Mistake(NamedTuple):
    step: Step
    better: int
    words: str  # of the better move
    loss: Estimate  # in the seat's chance to win; its occasions are the imagined games


class Lesson(NamedTuple):
    coach: str
    seats: tuple[int, ...]  # those that were judged
    mistakes: tuple[Mistake, ...]  # by seat, the costliest first


@dataclass
class _Alternative:
    """A decision at which the coach would have made another move."""

    step: Step
    other: int
    losses: list[float] = field(default_factory=list)


def review(replay: Replay, seed: str, numbers: range | None = None) -> Lesson:
    """Judges the decisions that `replay` shows: those of its watcher, or of all. `numbers` limits them."""
    if not replay.game.can_imagine:
        raise InvalidOptionError(
            f"{replay.game.title} has no coach, which needs the game's `imagine`. Replay without it."
        )
    players = range(len(replay.record.bots))
    seats = tuple(seat for seat in players if replay.watcher in (None, seat))
    judged = [step for step in replay.steps if numbers is None or step.number in numbers]
    judge = _Judge(replay, judged, secret(seed, "coach")[0], EFFORT // len(players))
    return Lesson(replay.game.coach, seats, tuple(itertools.chain(*map(judge.mistakes_of, seats))))


class _Judge:
    def __init__(self, replay: Replay, judged: list[Step], key: int, effort: int) -> None:
        self._judged = judged
        self._replay, self._game, self._key, self._effort = replay, replay.game, key, effort
        self._coach = builtin_decision(self._game, self._game.coach)

    def mistakes_of(self, seat: int) -> list[Mistake]:
        """Heats thin out the doubts. What wins a heat is likely overrated, so the final starts afresh."""
        doubts = list(self._doubts(seat))
        for heat in range(_HEATS):
            if len(doubts) > MOST_MARKS:
                self._sample(doubts, heat, self._effort // (_HEATS + 2), _HEAT_SAMPLES)
                doubts.sort(key=lambda doubt: -np.mean(doubt.losses))
                doubts = doubts[: max(MOST_MARKS, len(doubts) // 2)]
        finalists: dict[int, _Alternative] = {}
        for doubt in doubts:
            if len(finalists) < MOST_MARKS:
                finalists.setdefault(doubt.step.number, _Alternative(doubt.step, doubt.other))
        self._sample(list(finalists.values()), _HEATS, 2 * self._effort // (_HEATS + 2), _FINAL_SAMPLES)
        clear = [mistake for mistake in map(self._measured, finalists.values()) if mistake.loss.is_above(0)]
        return sorted(clear, key=lambda mistake: -mistake.loss.value)

    def _doubts(self, seat: int) -> Iterator[_Alternative]:
        for step in self._judged:
            if step.seat == seat and step.is_decision and not step.fault:
                row, rules, keys = step.before.row(), step.before.rules, self._keys(step, -1, _ASKINGS)
                liked = {self._coach.call(row, 0, rules, key) for key in keys}
                yield from (_Alternative(step, move) for move in sorted(liked - {step.move}))

    def _sample(self, doubts: list[_Alternative], stage: int, effort: int, bounds: tuple[int, int]) -> None:
        whole, coach = len(self._replay.steps), Inline(self._coach.address)
        # The game might have lasted longer than it did.
        cost = sum(2 * (whole - doubt.step.number + whole // 8 + 1) for doubt in doubts)
        count = min(max(effort // max(cost, 1), bounds[0]), bounds[1])
        for doubt in doubts:
            position, keys = doubt.step.before, self._keys(doubt.step, stage, count)
            other, played = (
                win_shares(self._game, position.row(), position.rules, move, coach, keys)
                for move in (doubt.other, doubt.step.move)
            )
            doubt.losses += (other - played).tolist()

    def _keys(self, step: Step, stage: int, count: int) -> np.ndarray:
        key = word(word(word(self._key, self._replay.record.index), step.number), stage)
        return words(np.arange(count, dtype=np.uint64) ^ np.uint64(key), 0)

    def _measured(self, doubt: _Alternative) -> Mistake:
        count, loss = len(doubt.losses), float(np.mean(doubt.losses))
        # One imagined sample on each side keeps the interval open where few samples differed, or none.
        margin = Z95 * float(np.std([*doubt.losses, -1, 1], ddof=1)) / count**0.5
        said = self._replay.words.describe_move(doubt.step.before.view(), doubt.other)
        estimate = Estimate(loss, loss - margin, min(1, loss + margin), count)
        return Mistake(doubt.step, doubt.other, said, estimate)
