"""The part of a replay that is told: all of it, or one round up to a move."""

from typing import NamedTuple

from sim.errors import InvalidOptionError, Option
from sim.replay.replayer import Replay, Step


class Excerpt(NamedTuple):
    opening: list[str]
    steps: tuple[Step, ...]
    closing: list[str]
    move: int | None = None  # the number at which it was cut off

    @property
    def numbers(self) -> range:
        return range(self.steps[0].number, self.steps[-1].number + 1)


def excerpt_of(replay: Replay, move: int | None) -> Excerpt:
    if move is None:
        return Excerpt(replay.opening, replay.steps, replay.closing)
    if not 1 <= move <= len(replay.steps):
        raise InvalidOptionError(
            f"Game {replay.record.index} has no move {move}. Give ",
            Option("move"),
            f" a number from 1 to {len(replay.steps)}.",
        )
    first = max(start for start in replay.round_starts if start <= move)
    *earlier, last = replay.steps[first - 1 : move]
    start = replay.steps[first - 1].before
    opening = replay.words.describe_start(start, replay.names, replay.watcher)
    return Excerpt(opening, (*earlier, last._replace(sequel=())), [], move)
