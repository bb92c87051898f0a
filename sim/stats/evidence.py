"""What ratings are made from: wins by line-up, and how they vary from deal to deal.

A frame of games and a run's summary of line-ups hold the second part in different forms.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Protocol

import numpy as np
import polars as pl

from sim.engine.outcomes import WHOLE_WIN
from sim.errors import InvalidOptionError
from sim.stats.luce import Floats, Ints, Mask, Tables


class Evidence(Protocol):
    names: list[str]
    tables: Tables
    seats_played: Floats

    def deals(self, places: Mask) -> Floats:
        """For each bot, the number of deals in which it held one of these places."""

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
        return self.tables.sum_by_bot(places * self._column("deals"))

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
    """A frame with a row for each game and seat. A *block* is the games of one line-up in one deal."""

    def __init__(self, frame: pl.DataFrame | pl.LazyFrame) -> None:
        seats = _checked(frame)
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
        _, bot, _ = self._by_deal_and_bot(places, self._wins)
        return np.bincount(bot, minlength=len(self.names)).astype(float)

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


def _checked(frame: pl.DataFrame | pl.LazyFrame) -> pl.DataFrame:
    """The columns `game` and `deal` numbered from 0, `bot` as text and `win` as a float."""
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        raise InvalidOptionError(
            f"Cannot rate a {type(frame).__module__}.{type(frame).__name__}: pass a polars DataFrame or "
            "LazyFrame, such as polars.DataFrame(data) or run.games()."
        )
    schema = frame.collect_schema()
    if missing := [name for name in ("game", "bot", "win") if name not in schema]:
        raise InvalidOptionError(
            f"The frame has no column {' or '.join(map(repr, missing))}: "
            "it needs 'game', 'bot' and 'win', with a row for each game and seat."
        )
    seats = frame.lazy().select(name for name in ("game", "bot", "win", "deal") if name in schema).collect()
    if seats.is_empty():
        return pl.DataFrame(schema={"game": pl.Int64, "deal": pl.Int64, "bot": pl.String, "win": pl.Float64})
    for column in seats.iter_columns():
        if nulls := column.null_count() + (column.is_nan().sum() if column.dtype.is_float() else 0):
            raise InvalidOptionError(
                f"Column {column.name!r} is null or NaN in {nulls:,} of {len(column):,} rows: "
                "fill those rows, or drop their games."
            )
    seats = pl.DataFrame(
        {
            "game": _numbered(seats["game"]),
            "deal": _numbered(seats["deal" if "deal" in schema else "game"]),
            "bot": _names(seats["bot"]),
            "win": _shares(seats["win"]),
            "id": seats["game"],
        }
    )
    if "deal" in schema:
        torn = seats.filter(pl.col("deal") != pl.col("deal").first().over("game"))
        if len(torn):
            raise InvalidOptionError(
                f"Game {torn['id'].to_list()[0]!r} is in more than one deal: give each game an id of its own."
            )
    return seats.drop("id")


def _numbered(ids: pl.Series) -> pl.Series:
    if ids.dtype == pl.Object:
        raise InvalidOptionError(f"Column {ids.name!r} holds Python objects: turn them into numbers or text.")
    return ids.rank("dense") - 1


def _names(bots: pl.Series) -> pl.Series:
    if bots.dtype.is_nested() or bots.dtype in (pl.Object, pl.Binary, pl.Duration):
        raise InvalidOptionError(
            f"Column 'bot' is of type {bots.dtype}: give each seat a row, with its bot's name."
        )
    return bots.cast(pl.String)


def _shares(wins: pl.Series) -> pl.Series:
    wanted = "use true or false, or a share of the win from 0 to 1"
    if not (wins.dtype.is_numeric() or wins.dtype == pl.Boolean):
        raise InvalidOptionError(f"Column 'win' is of type {wins.dtype}: {wanted}.")
    shares = wins.cast(pl.Float64)
    if len(outside := shares.filter(~shares.is_between(0, 1))):
        raise InvalidOptionError(f"Column 'win' holds {outside[0]:g}: {wanted}.")
    return shares
