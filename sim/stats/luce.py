"""Luce's model: a seat wins with chance proportional to `exp(strength)` among the seats at its table."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

ELO_PER_STRENGTH = 400 / math.log(10)

_LONGEST_STEP = 5.0  # far from the optimum the likelihood is flat, and Newton's step overshoots
_SETTLED = 1e-4  # in standard errors. Newton's method squares the error, so this is the last step
_RIDGE = 1e-12  # keeps the information invertible where chances round to 0 or 1
_MOST_STEPS = 1000


@dataclass(frozen=True)
class Tables:
    """Wins summed by line-up. The arrays have a row for each place and a column for each line-up.

    A bot has at most one place in a line-up, where `copies` counts its seats. An empty place has 0.
    """

    bot_count: int
    bots: Ints
    copies: Floats
    wins: Floats

    @cached_property
    def seated(self) -> Mask:
        return self.copies > 0

    @cached_property
    def games(self) -> Floats:
        """For each line-up, the games that one of its seated bots won."""
        return self.wins.sum(axis=0)

    def keeping(self, places: Mask) -> "Tables":
        """The other places emptied. Luce's model holds among those that stay, in the games they won."""
        if (places | ~self.seated).all():
            return self
        return Tables(self.bot_count, self.bots, self.copies * places, self.wins * places)

    def lineups(self, chosen: Mask) -> "Tables":
        bots, copies, wins = (part.compress(chosen, axis=1) for part in (self.bots, self.copies, self.wins))
        return Tables(self.bot_count, bots, copies, wins)

    def sum_by_bot(self, values: Floats) -> Floats:
        return np.bincount(self.bots.ravel(), values.ravel(), self.bot_count).astype(float)

    def sum_by_pair(self, first: int, second: int, values: Floats) -> Floats:
        """A bot-by-bot matrix: each line-up's value goes to the bots at these two places."""
        count = self.bot_count
        cells = self.bots[first] * count + self.bots[second]
        return np.bincount(cells, values, count * count).reshape(count, count).astype(float)

    def winners_label(self, label_of_bot: Ints) -> Ints:
        """For each line-up, the label that its winners share, or -1 if nobody won."""
        return np.where(self.wins > 0, label_of_bot[self.bots], -1).max(axis=0)

    def chances(self, strength: Floats) -> Floats:
        """Each place's chance to win a game."""
        seated = np.where(self.seated, strength[self.bots], -1e300)
        seated -= seated.max(axis=0)
        weight = np.exp(seated, out=seated)
        weight *= self.copies
        weight /= np.maximum(weight.sum(axis=0), 1)  # under 1 only at an empty table
        return weight

    def information(self, chances: Floats, games: Floats) -> Floats:
        """Fisher's information on the strengths, if each line-up played so many games."""
        shared = np.zeros((self.bot_count, self.bot_count))
        for first, second in combinations(range(len(self.bots)), 2):
            shared += self.sum_by_pair(first, second, games * chances[first] * chances[second])
        shared = shared + shared.T
        return np.diag(shared.sum(axis=1)) - shared


def fit(tables: Tables, start: Floats, moves: Floats) -> Floats:
    """The likeliest strengths among `start + moves @ x`, by Newton's method.

    The wins must pin every column of `moves` to a finite value.
    """
    if not moves.size:
        return start
    strength, chances = start, tables.chances(start)
    likelihood = _log_likelihood(tables, chances)
    for _ in range(_MOST_STEPS):
        slope = moves.T @ tables.sum_by_bot(tables.wins - tables.games * chances)
        curvature = moves.T @ tables.information(chances, tables.games) @ moves
        newton = np.linalg.solve(with_ridge(curvature), slope)
        step = moves @ newton / max(1.0, np.abs(newton).max() / _LONGEST_STEP)
        if slope @ newton < _SETTLED**2:
            return strength + step
        rounding = 1e-12 * (abs(likelihood) + tables.games.sum())
        while True:
            chances = tables.chances(strength + step)
            reached = _log_likelihood(tables, chances)
            if reached >= likelihood - rounding:
                break
            step /= 2
        strength, likelihood = strength + step, reached
    raise ArithmeticError("The ratings did not converge.")


def with_ridge(information: Floats) -> Floats:
    return information + np.diag(_RIDGE * (1 + information.diagonal()))


def _log_likelihood(tables: Tables, chances: Floats) -> float:
    logs = np.maximum(chances, 1e-300)
    return float(np.einsum("ij,ij->", tables.wins, np.log(logs, out=logs)))
