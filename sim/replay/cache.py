"""Keeps the latest replays, for a server whose viewers step through them from many threads."""

from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from pathlib import Path

import numpy as np

from sim.engine.game import Game
from sim.engine.policy import Inline
from sim.engine.position import Position
from sim.engine.rollouts import win_shares
from sim.replay.chances import Chances, Outlooks, chances_in, imagine_outlooks
from sim.replay.coach import Lesson, review
from sim.replay.locks import LOADING, Pulse, held
from sim.replay.replayer import Replay, Replayer
from sim.store.runs import RunFolder

MOST_STEPS = 10_000  # in the cache, unless one game has more. A step takes up to 5 kB

Turn = AbstractContextManager[None]  # entered only for what is not kept; it may wait or refuse
_AT_ONCE = nullcontext()


class CachedReplay:
    """One game, played once, so that even a bot that does not repeat itself shows one story."""

    def __init__(self, replay: Replay, seed: str, mismatch: str | None) -> None:
        self.whole, self.mismatch, self._seed = replay, mismatch, seed
        self._seen: dict[int | None, Replay] = {None: replay}
        self._lessons: dict[int | None, Lesson] = {}
        self._outlooks: Outlooks | None = None

    def seen_by(self, seat: int | None) -> Replay:
        if seat not in self._seen:
            self._seen[seat] = self.whole.seen_by(seat)
        return self._seen[seat]

    def lesson(self, seat: int | None, pulse: Pulse, turn: Turn = _AT_ONCE) -> Lesson:
        if seat not in self._lessons:
            with turn, held(LOADING, pulse):
                if seat not in self._lessons:
                    self._lessons[seat] = review(self.seen_by(seat), self._seed)
        return self._lessons[seat]

    def chances(self, seat: int | None, pulse: Pulse, turn: Turn = _AT_ONCE) -> Chances:
        if self._outlooks is None:
            with turn, held(LOADING, pulse):
                if self._outlooks is None:
                    self._outlooks = imagine_outlooks(self.whole, self._seed)
        return chances_in(self.seen_by(seat), self._outlooks)


class ReplayCache:
    def __init__(self) -> None:
        self._games: dict[tuple[Path, datetime, int], CachedReplay] = {}  # the oldest first

    def game(self, folder: RunFolder, index: int, pulse: Pulse, turn: Turn = _AT_ONCE) -> CachedReplay:
        """No process of a bot is left when this returns or raises."""
        key = folder.path, folder.manifest.created, index  # a run's name may be used again
        if found := self._games.get(key):
            return found
        with turn, held(LOADING, pulse):  # one game at a time, which also bounds the bots' processes
            if key not in self._games:
                with Replayer(folder) as replayer:
                    replay = replayer.replay(index, pulse=pulse)
                mismatch = None if replay.repeats else replayer.mismatch(replay)
                self._make_room(len(replay.steps))
                self._games[key] = CachedReplay(replay, folder.manifest.seed, mismatch)
            return self._games[key]

    def _make_room(self, steps: int) -> None:
        games = self._games
        while games and steps + sum(len(each.whole.steps) for each in games.values()) > MOST_STEPS:
            del games[next(iter(games))]


def precompile(game: Game) -> None:
    """Compiles what replays and the coach need, beyond what a run does."""
    position = Position.dealt(game, game.options().record(game.default_players), 0)
    win_shares(game, position.row(), position.rules, 0, Inline(0), np.zeros(0, np.uint64))
