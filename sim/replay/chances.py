"""Each seat's chance to win in the course of a replay, and the moves at which it turned."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from sim.engine.chance import secret, word, words
from sim.engine.game import Game
from sim.engine.rollouts import shares_by_seat
from sim.estimate import Estimate
from sim.players.builtin import builtins, inline_policy
from sim.replay.replayer import Replay, Step
from sim.stats import estimates

EFFORT = 3_000_000  # moves played out for one game. Counted, not timed, so that the chart repeats
SMALLEST_TURN = 0.1  # what must be left of a change after both of its margins
MOST_TURNS = 3
_FEWEST_GAMES, _MOST_GAMES = 200, 2000  # imagined for one move
_LONG_GAMES_ALLOWANCE = 3  # times the effort, before moves are left out


class Outlooks(NamedTuple):
    """Of a whole game, so it holds what each seat knew."""

    bot: str  # that played the imagined games
    games: int  # imagined for each move
    by_move: dict[int, tuple[Estimate, ...]]  # every seat's chance before a move, as its mover could judge it


class Chance(NamedTuple):
    number: int  # of the move that comes next; one more than the last for the end
    estimate: Estimate  # its occasions are the imagined games. The end is certain, and has none


class TurningPoint(NamedTuple):
    seat: int
    before: Chance
    after: Chance

    @property
    def numbers(self) -> range:
        """The moves between the two."""
        return range(self.before.number, self.after.number)

    @property
    def change(self) -> Estimate:
        return self.after.estimate.less(self.before.estimate)


class Chances(NamedTuple):
    bot: str
    games: int
    by_seat: tuple[tuple[Chance, ...], ...]
    turning_points: tuple[TurningPoint, ...]  # in the order of the game


def imagine_outlooks(whole: Replay, seed: str) -> Outlooks:
    """The same keys serve every move, so that less of a change is chance."""
    game, bot = whole.game, _bot_to_play_on(whole.game)
    steps, count = _affordable(whole)
    key = word(secret(seed, "chances")[0], whole.record.index)
    keys, policy = words(np.arange(count, dtype=np.uint64) ^ np.uint64(key), 0), inline_policy(game, bot)
    shares = [shares_by_seat(game, step.before.row(), step.before.rules, policy, keys) for step in steps]
    return Outlooks(bot, count, dict(zip((step.number for step in steps), _measured(shares), strict=True)))


def _bot_to_play_on(game: Game) -> str:
    """A quick one that plays well: a game lists its quick bots from the simplest on."""
    if game.quick_bots:
        return game.quick_bots[-1]
    quick = [name for name, builtin in builtins(game).items() if builtin.is_quick]
    return max(reversed(quick), key=lambda name: (name == game.coach, name != "random"))


def _affordable(whole: Replay) -> tuple[list[Step], int]:
    """The players' moves, thinned out in a very long game, and how many games to imagine for each."""
    turns = [[step for step in whole.steps if step.seat == seat] for seat in range(len(whole.record.bots))]
    length = len(whole.steps)
    # The game might have lasted longer than it did.
    cost = max(1, sum(length - step.number + length // 8 + 1 for own in turns for step in own))
    every = math.ceil(cost * _FEWEST_GAMES / (_LONG_GAMES_ALLOWANCE * EFFORT))
    count = min(max(EFFORT * every // cost, _FEWEST_GAMES), _MOST_GAMES)
    return [step for own in turns for step in own[::every]], count


def _measured(shares: Sequence[np.ndarray]) -> Iterator[tuple[Estimate, ...]]:
    """Each imagined game is a sample of its own, as a deal is in a run."""
    if not shares:
        return
    count, seats = shares[0].shape
    x, xx = (np.concatenate([(each**power).sum(axis=0) for each in shares]) for power in (1, 2))
    cells = pl.DataFrame({"x": x, "xx": xx, "xn": x}).with_columns(a=0, b=0, deals=count, n=count, nn=count)
    found = [Estimate.of(row)._replace(deals=0) for row in estimates.shares(cells).to_dicts()]
    yield from (tuple(found[first : first + seats]) for first in range(0, len(found), seats))


def chances_in(replay: Replay, outlooks: Outlooks, numbers: range | None = None) -> Chances:
    """Only from what the watcher knew. Without one, a player judges itself, and seat 0 the house.

    One line never mixes two seats' knowledge: it would jump at every move, though nothing had happened.
    With `numbers`, the lines have only the chances before those moves.
    """
    players, watcher = range(len(replay.record.bots)), replay.watcher
    # Imagined games know nothing of a forfeit.
    fair = list(itertools.takewhile(lambda step: not step.fault, replay.steps))

    def line_of(seat: int) -> tuple[Chance, ...]:
        judge = watcher if watcher is not None else seat if seat in players else 0
        judged = [step.number for step in fair if step.seat == judge and step.number in outlooks.by_move]
        line = [Chance(number, outlooks.by_move[number][seat]) for number in judged]
        if not any(replay.outcome.faults):
            share = (seat in replay.outcome.winners) / len(replay.outcome.winners)
            line.append(Chance(len(replay.steps) + 1, Estimate(share, share, share)))
        return tuple(chance for chance in line if numbers is None or chance.number in numbers)

    lines = tuple(map(line_of, range(len(replay.names))))
    changes = [
        TurningPoint(seat, before, after)
        for seat in (players if watcher is None else [watcher])
        for before, after in itertools.pairwise(lines[seat])
    ]
    return Chances(outlooks.bot, outlooks.games, lines, _largest(changes))


def _largest(changes: list[TurningPoint]) -> tuple[TurningPoint, ...]:
    """One seat's fall is another's rise, so of those that share a move only the largest counts."""
    clear = [each for each in changes if each.change.is_beyond(-SMALLEST_TURN, SMALLEST_TURN)]
    kept: list[TurningPoint] = []
    for turn in sorted(clear, key=lambda each: -abs(each.change.value)):
        if len(kept) < MOST_TURNS and all(set(turn.numbers).isdisjoint(other.numbers) for other in kept):
            kept.append(turn)
    return tuple(sorted(kept, key=lambda each: each.before.number))
