"""The forward model: whole states that a bot may imagine and play on. docs/bot-reference.md shows its use.

In a plain bot the rules run uncompiled, on Python numbers, so nothing loads numba or compiles in mid-game.
`jit.states` compiles the members of `State` that it does not replace.
"""

import operator
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from sim.engine import bits
from sim.engine.compilable import compilable
from sim.engine.game import Record
from sim.engine.rng import Rng
from sim.engine.seats import clockwise, per_seat, seen_from
from sim.engine.sequence import Items, sequence
from sim.engine.view import View, ViewReader
from sim.errors import AleaError

Bot = Callable[[Any, Rng], int]

KEYS = 1 << 62
GAME_OVER = "The game is over, so nobody is to move. Look at state.over first."


@compilable
def _share(source: tuple[int, int, int], index: int) -> float:
    winners, origin, seats = source
    return 1 / bits.count(winners) if bits.has(winners, clockwise(origin, index, seats)) else 0.0


class State:
    """One way in which the whole game may stand. Seats count from the bot that sampled it, as in its view."""

    __slots__ = ("_origin", "_reader", "_record", "_rules")

    def __init__(self, reader: ViewReader, record: Record, origin: int) -> None:
        self._reader, self._rules, self._record, self._origin = reader, reader.plain_rules, record, origin

    @property
    def legal(self) -> Items[int]:
        """The moves of the seat to move, ascending. A forced move, such as the house's, is the only one."""
        return bits.members(self._record.legal)

    @property
    def seat(self) -> int:
        """Who is to move."""
        return seen_from(self._origin, self._record.seat + 0, self._record.seats + 0)

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._record.legal == 0

    @property
    def round(self) -> int:
        """The round's number, from 1."""
        return self._round() + 0

    @property
    def scores(self) -> Items[int]:
        """Per seat, the tiles or points so far."""
        # Read now: a compiled sequence computes its items late, when the state may have moved on.
        now = self._score(0), self._score(1), self._score(2), self._score(3), self._score(4), self._score(5)
        return per_seat(now, self._origin, self._record.seats + 0)

    @property
    def wins(self) -> Items[float]:
        """Per seat, its share of the win; all zero until the game is over."""
        winners, seats = 0 if self._record.legal else self._winners(), self._record.seats + 0
        return sequence(_share, (winners, self._origin, seats), seats)

    def apply(self, move: int) -> None:
        """Make a move for the seat to move. An illegal one raises `AleaError` and changes nothing."""
        self._step(self._checked(move))

    def finish_round(self, rng: Rng, policy: Bot | None = None) -> None:
        """Play until this round is over. `policy(view, rng)` moves for every seat; without one, chance."""
        current = self._round()
        while self._record.legal and self._round() == current:
            self._step(self._choice(rng, policy))

    def finish_game(self, rng: Rng, policy: Bot | None = None) -> None:
        """Like `finish_round`, until the game is over."""
        while self._record.legal:
            self._step(self._choice(rng, policy))

    def _choice(self, rng: Rng, policy: Bot | None) -> int:
        legal = self._record.legal
        if not legal & (legal - 1):
            return bits.lowest(legal)
        if policy is None:
            return bits.nth(legal, rng.randrange(bits.count(legal)))
        else:  # so that numba can drop the branch
            return self._checked(policy(self._lent_view(), rng))

    # Compiled code has its own version of each method below.

    def copy(self) -> Self:
        """The same state, with the same luck to come. Moves in one leave the other as it is."""
        return type(self)(self._reader, SimpleNamespace(**_copied(vars(self._record))), self._origin)

    def mover_view(self) -> Any:
        """What the seat to move may know now, with itself as seat 0. Later moves do not change it."""
        # Not called `view`: numba keeps that name for arrays.
        if not self._record.legal:
            raise AleaError(GAME_OVER)
        columns = vars(self._record)
        row = _copied({name: columns[name] for name in self._reader.game.row_dtype.names or ()})
        return self._reader.single_view(row)

    _lent_view = mover_view

    def _checked(self, move: Any) -> int:
        if not self._record.legal:
            raise AleaError(GAME_OVER)
        if not isinstance(move, int | np.integer) or isinstance(move, bool) or move not in self.legal:
            raise AleaError(f"{move!r} is not a legal move in this state. Pick one of {self.legal}.")
        return operator.index(move)

    def _step(self, move: int) -> None:
        self._reader.game.apply(self._record, self._rules, move)

    def _round(self) -> int:
        return self._reader.game.rounds(self._record)

    def _score(self, seat: int) -> int:
        return self._reader.game.score(self._record, seat) if seat < self._record.seats else 0

    def _winners(self) -> int:
        return self._reader.game.winners(self._record, self._rules)

    def __repr__(self) -> str:
        return f"State(round={self.round}, scores={self.scores}, seat={self.seat}, legal={self.legal})"


def sample_state(view: View, rng: Rng) -> State:
    """A whole state that agrees with `view`. What the seat cannot know, and all luck to come, is drawn."""
    if not isinstance(view, View):
        raise AleaError(f"sample_state needs the view of a plain or compiled bot, not {type(view).__name__}.")
    reader = view._batch.reader
    record = SimpleNamespace(**_copied(reader.blank_state | view._batch.columns(view._index)))
    reader.game.imagine(record, reader.plain_rules, rng.randrange(KEYS))
    return State(reader, record, record.seat)


def _copied(columns: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value if isinstance(value, int) else value.copy() for name, value in columns.items()}
