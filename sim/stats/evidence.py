"""What ratings are made from: wins by line-up, and how they vary from deal to deal.

A frame of games and a run's summary of line-ups hold the second part in different forms.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Protocol

import numpy as np
import polars as pl

from sim.engine.outcomes import WHOLE_WIN
from sim.stats.luce import Floats, Ints, Mask, Tables


class Evidence(Protocol):
    names: list[str]
    tables: Tables
    seats_played: Floats

    def deals(self, places: Mask) -> Floats:
        """For each bot, the number of deals in which it held one of these places, and somebody won."""

    def scatter(self, tables: Tables, chances: Floats) -> Floats:
        """The sum over deals of r r', where r is each bot's wins in the deal less its expected wins.

        `tables` is `self.tables` with some places emptied.
        """


class LineupEvidence:
    """A run's summary: for each line-up, the sums over its deals of wins and of their products."""

    def __init__(self, lineups: pl.DataFrame, names: Sequence[str]) -> None:
        self.names = list(names)
        self._lineups = lineups
        places = range(sum(column.startswith("bot_") for column in lineups.columns))
        bots = np.stack([lineups[f"bot_{place}"].to_numpy() for place in places]).astype(np.intp)
        wins = np.stack([self._column(f"wins_{place}") for place in places]) / WHOLE_WIN
        copies = np.stack([(bots == bots[place]).sum(axis=0, dtype=float) for place in places])
        copies[1:] *= bots[1:] != bots[:-1]
        self.tables = Tables(len(names), bots, copies, wins)
        self.seats_played = self.tables.sum_by_bot(copies * self._column("games"))

    def _column(self, name: str) -> Floats:
        return self._lineups[name].to_numpy().astype(float)

    def deals(self, places: Mask) -> Floats:
        pairs = combinations_with_replacement(range(len(places)), 2)
        squares = np.sum([self._column(f"cross_{i}_{j}") * (1 if i == j else 2) for i, j in pairs], axis=0)
        return self.tables.sum_by_bot(places * _deals_won(self.tables.games, squares / WHOLE_WIN**2))

    def scatter(self, tables: Tables, chances: Floats) -> Floats:
        pairs = list(combinations_with_replacement(range(len(tables.bots)), 2))
        cross = {
            (i, j): self._column(f"cross_{i}_{j}") * (tables.seated[i] & tables.seated[j]) for i, j in pairs
        }
        # With t the deal's total wins, r_i = w_i - p_i t; so r_i r_j needs the sums of w_i t and of t t.
        with_total = np.zeros_like(chances)
        for (i, j), product in cross.items():
            with_total[i] += product
            if i != j:
                with_total[j] += product
        centred = with_total - chances * with_total.sum(axis=0) / 2
        half = np.zeros((tables.bot_count, tables.bot_count))
        for (i, j), product in cross.items():
            residuals = product - chances[i] * centred[j] - chances[j] * centred[i]
            half += tables.sum_by_pair(i, j, residuals / 2 if i == j else residuals)
        return (half + half.T) / WHOLE_WIN**2


class GameEvidence:
    """From a `checked_frame`. A *block* is the games of one line-up in one deal."""

    def __init__(self, seats: pl.DataFrame) -> None:
        self.names = seats["bot"].unique().sort().to_list()
        # Sorted, so that no sum of floats depends on the order of the rows.
        seats = seats.with_columns(pl.col("bot").cast(pl.Enum(self.names)).to_physical())
        seats = seats.sort("game", "bot", "win")
        game, bot, deal = (seats[name].to_numpy().astype(np.intp) for name in ("game", "bot", "deal"))
        win = seats["win"].to_numpy()
        win = win / np.maximum(np.bincount(game, win), 1)[game]

        starts_game = np.diff(game, prepend=-1) > 0
        places_so_far = np.cumsum(starts_game | (np.diff(bot, prepend=-1) != 0))
        place = places_so_far - places_so_far[starts_game][game]
        bots = np.zeros((place.max(initial=0) + 1, starts_game.sum()), np.intp)
        bots[place, game] = bot
        copies = np.zeros_like(bots)
        np.add.at(copies, (place, game), 1)

        lineup, example = _number_alike([*bots, *copies])
        block, first_game = _number_alike([deal[starts_game], lineup])
        self._lineup, self._deal = lineup[first_game], deal[starts_game][first_game]
        self._wins = np.zeros((len(bots), len(first_game)))
        np.add.at(self._wins, (place, block[game]), win)
        wins = np.stack([np.bincount(self._lineup, row) for row in self._wins]).astype(float)
        bots, copies = bots.take(example, axis=1), copies.take(example, axis=1)
        self.tables = Tables(len(self.names), bots, copies.astype(float), wins)
        self.seats_played = np.bincount(bot).astype(float)

    def _by_deal_and_bot(self, places: Mask, values: Floats) -> tuple[Ints, Ints, Floats]:
        """The blocks' values at these places, summed for each deal and bot, in that order."""
        held, count = places.T[self._lineup], len(self.names)
        keys = (self._deal[:, None] * count + self.tables.bots.T[self._lineup])[held]
        distinct, index = np.unique(keys, return_inverse=True)
        return distinct // count, distinct % count, np.bincount(index, values.T[held]).astype(float)

    def deals(self, places: Mask) -> Floats:
        games_won = np.broadcast_to(self._wins.sum(axis=0), self._wins.shape)
        _, bot, won = self._by_deal_and_bot(places, games_won)
        blocks = self.tables.sum_by_bot(places * np.bincount(self._lineup, games_won[0] > 0).astype(float))
        worth = _deals_won(self.tables.games, np.bincount(self._lineup, games_won[0] ** 2).astype(float))
        # A deal may hold several blocks, and still counts once.
        distinct = np.bincount(bot[won > 0], minlength=len(self.names))
        return distinct * self.tables.sum_by_bot(places * worth) / np.maximum(blocks, 1)

    def scatter(self, tables: Tables, chances: Floats) -> Floats:
        wins = self._wins * tables.seated[:, self._lineup]
        residuals = wins - wins.sum(axis=0) * chances[:, self._lineup]
        deal, bot, residual = self._by_deal_and_bot(tables.seated, residuals)
        count = tables.bot_count
        half = np.zeros(count * count)
        first, gap = np.arange(len(deal)), 0
        while len(first):  # pairs each entry with the one `gap` later, as long as their deal is the same
            products = residual[first] * residual[first + gap] / (1 if gap else 2)
            np.add.at(half, bot[first] * count + bot[first + gap], products)
            gap += 1
            first = first[first + gap < len(deal)]
            first = first[deal[first + gap] == deal[first]]
        return half.reshape(count, count) + half.reshape(count, count).T


def _deals_won(games: Floats, squares: Floats) -> Floats:
    """From the sum of each deal's won games, and of their squares. One with fewer than most counts less."""
    return np.round(games**2 / np.maximum(squares, 1e-300), 6)


def _number_alike(columns: list[Ints]) -> tuple[Ints, Ints]:
    """Numbers the distinct rows of these columns. Gives each row's number, and a row for each number."""
    key = np.zeros(len(columns[0]), np.intp)
    for column in columns:
        size = int(column.max(initial=0)) + 1
        if int(key.max(initial=0)) * size >= 2**62:
            key = np.unique(key, return_inverse=True)[1]
        key = key * size + column
    _, example, number = np.unique(key, return_index=True, return_inverse=True)
    return number, example
