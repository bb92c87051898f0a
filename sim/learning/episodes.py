"""A learner's games, many side by side, each waiting for its next action."""

import secrets
from typing import Any, NamedTuple

import numpy as np

from sim.engine import bits
from sim.engine.batch import bit_table
from sim.engine.faults import Fault
from sim.engine.game import Game
from sim.engine.in_play import Fixtures, InPlay, Seated
from sim.engine.loop import IDLE, to_start
from sim.engine.options import GameOptions
from sim.engine.outcomes import win_shares
from sim.errors import AleaError, InvalidOptionError
from sim.learning.observations import Observer
from sim.learning.opponents import LEARNER, Opponents

_SEATED_AT_ONCE = 4096
_MOST_EMPTY_GAMES = 1000  # in a row, in which the learner has no decision


class Step(NamedTuple):
    """Each array has an entry for every table."""

    observation: np.ndarray
    action_mask: np.ndarray
    reward: np.ndarray
    is_over: np.ndarray
    info: dict[str, np.ndarray]


class Episodes:
    """Games are numbered as they start, and game `n` is the same however many tables there are."""

    def __init__(
        self, game: Game, options: GameOptions, players: int, opponents: Opponents, tables: int, strict: bool
    ) -> None:
        self.game, self.rules, self._most_moves = game, options.record(players), options.most_moves(players)
        self.observer, self._opponents = Observer(game, self.rules), opponents
        self._players, self._tables, self._strict = players, tables, strict
        self._seed, self._started = str(secrets.randbits(128)), 0
        self._seatings, self._first_seated = np.zeros((0, players)), 0
        self._in_play: InPlay | None = None
        self._is_over, self._is_illegal = np.zeros(tables, bool), np.zeros(tables, bool)

    @property
    def in_play(self) -> InPlay:
        if not self._in_play:
            raise AleaError("No game is in play. Call reset() first.")
        return self._in_play

    def reset(self, seed: object) -> Step:
        """Without a seed, it goes on with the next games."""
        if seed is not None:
            self._seed, self._started, self._in_play = str(seed), 0, None
        if not self._in_play:
            seated = Seated(self.game, self._players, self._opponents.new_policies(), self._most_moves)
            numbers = np.zeros(self._tables, np.int64)
            fixtures = Fixtures(numbers, numbers, np.zeros((self._tables, self._players), np.int32))
            self._in_play = InPlay(seated, self.rules, self._seed, fixtures, self._tables, self._note_fault)
        self._is_over = np.ones(self._tables, bool)
        return self._play(np.zeros(self._tables, np.int64))

    def step(self, actions: np.ndarray) -> Step:
        """A table whose game is over takes no action, and starts its next game."""
        if self._strict:
            self._refuse_illegal(actions)
        return self._play(actions)

    def _refuse_illegal(self, actions: np.ndarray) -> None:
        legal = self.in_play.rows["legal"]
        is_legal = legal.astype(np.uint64) >> actions.view(np.uint64) & np.uint64(1) == 1
        for table in np.flatnonzero(~is_legal & ~self._is_over)[:1].tolist():
            where = f" in environment {table}" if self._tables > 1 else ""
            allowed = bits.members(int(legal[table]))
            raise InvalidOptionError(
                f"The action {actions[table]} is illegal{where}. Its mask allows {allowed}."
            )

    def _play(self, actions: np.ndarray) -> Step:
        in_play = self.in_play
        movers, starting = in_play.rows["seat"].copy(), np.flatnonzero(self._is_over)
        self._is_illegal = np.zeros(self._tables, bool)
        try:
            self._start(starting)
            in_play.play(actions, upcoming=self._tables)
            self._replace_empty_games(starting)
            self._opponents.refuse_disqualified()
        except BaseException:
            self._in_play = None  # some games have moved on, and others have not
            raise
        self._is_over = in_play.slots["game"] == IDLE
        rewards, info = self._endings(np.flatnonzero(self._is_over), movers)
        return Step(*self.observer.of(in_play.rows), rewards, self._is_over.copy(), info)

    def _start(self, tables: np.ndarray) -> None:
        if not len(tables):
            return
        in_play, games = self.in_play, range(self._started, self._started + len(tables))
        if not self._first_seated <= games.start <= games.stop <= self._first_seated + len(self._seatings):
            self._seatings = self._opponents.seatings(range(games.start, games.stop + _SEATED_AT_ONCE))
            self._first_seated = games.start
        self._started = games.stop
        in_play.fixtures.numbers[tables] = np.arange(games.start, games.stop)
        in_play.fixtures.policies[tables] = self._seatings[games.start - self._first_seated :][: len(games)]
        in_play.outcomes["fault"][tables], in_play.slots["game"][tables] = 0, to_start(tables)

    def _replace_empty_games(self, started: np.ndarray) -> None:
        """Under some rules a game can end before the learner has had a choice."""
        in_play = self.in_play
        for _ in range(_MOST_EMPTY_GAMES):
            if not len(started := started[in_play.slots["game"][started] == IDLE]):
                return
            self._start(started)
            in_play.play(np.zeros(len(started), np.int64), upcoming=self._tables, slots=started)
        raise AleaError("Under these rules, games end before the learner has a choice. Change the rules.")

    def _endings(self, over: np.ndarray, movers: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Also turns each ended game's row into that of the seat which acted last."""
        in_play, seats = self.in_play, movers[over]
        wins, scores = np.zeros((self._tables, self._players), np.float32), np.zeros(self._tables, np.int64)
        rewards = np.zeros(self._tables, np.float32)
        if len(over):
            winners = in_play.outcomes["winners"][over, None]
            wins[over] = win_shares(winners, np.arange(self._players))
            rewards[over], scores[over] = wins[over, seats], in_play.outcomes["score"][over, seats]
            in_play.states["seat"][over] = seats
            for own, of_all in self.game.secrets.items():
                in_play.states[own][over] = in_play.states[of_all][over, seats]
        info = {"game": in_play.fixtures.numbers.copy(), "seat": in_play.rows["seat"].astype(np.int64)}
        return rewards, info | {"illegal_action": self._is_illegal, "score": scores, "wins": wins}

    def _note_fault(self, table: int, seat: int, fault: Fault) -> None:
        policy = int(self.in_play.fixtures.policies[table, seat])
        if policy == LEARNER:
            self._is_illegal[table] = True
        else:
            self._opponents.note_fault(policy, fault)

    def masks(self) -> np.ndarray:
        return bit_table(self.in_play.rows["legal"], self.observer.actions)

    def view(self, table: int) -> Any:
        return self.game.views(self.in_play.rows[table : table + 1], self.rules)[0]

    def close(self) -> None:
        self._in_play = None
        self._opponents.close()
