"""Whose decisions are wanted, and in which of a run's stored games."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from sim.engine.outcomes import Games
from sim.errors import InvalidOptionError, Option, StoreError, unknown
from sim.store import shards
from sim.store.shards import ShardName
from sim.tournament.commands import command_for
from sim.tournament.results import Results
from sim.tournament.schedule import schedule_of

Bots: TypeAlias = str | Iterable[str] | None
GameNumbers: TypeAlias = int | Iterable[int | range] | None


class Choice:
    """Checked when it is made, so that a mistake shows before any game is played."""

    def __init__(self, results: Results, bot: Bots, games: GameNumbers) -> None:
        self._folder, manifest = results.folder, results.manifest
        self._first_game = schedule_of(manifest).first_game
        self.is_wanted = np.isin(results.names, _labels(bot, manifest.labels))  # by a bot's number
        stored = results.stored_shards
        if games is None or isinstance(games, Integral):
            self._starts, self._stops = np.array([[0], [_count(games, manifest.games)]])
        else:
            self._starts, self._stops = _in_order(_spans(games, results))
            for gap in stored.gaps(manifest.deals):
                self._refuse_unplayed(gap)
        self._shards = [each for each in stored.shards if self._first_in(each.start, each.stop) is not None]
        for shard in [*stored.damaged, *self._shards]:
            if self._first_in(shard.start, shard.stop) is not None:
                self._content(shard)

    def games(self) -> Iterator[Games]:
        """In order, a shard at a time, and only those in which a wanted bot sat."""
        for shard in self._shards:
            games, _ = shards.decode(self._content(shard))
            span = np.searchsorted(self._starts, games.numbers, side="right") - 1
            is_listed = (span >= 0) & (games.numbers < self._stops[span])
            places = np.flatnonzero(is_listed & self.is_wanted[games.bots].any(axis=1))
            if len(places) < len(games.numbers):
                games = Games(*(column.take(places, axis=0) for column in games))
            yield games

    def _content(self, shard: ShardName) -> bytes:
        if (content := self._folder.read_shard(shard)) is None:
            raise StoreError(
                f"Shard {shard} of {self._folder.name!r} is damaged or missing. "
                f"Play it again with: {command_for('resume', self._folder)}"
            )
        return content

    def _first_in(self, first_deal: int, stop_deal: int) -> int | None:
        """The first chosen game of those deals."""
        starts = np.maximum(self._starts, self._first_game(first_deal))
        inside = starts[starts < np.minimum(self._stops, self._first_game(stop_deal))]
        return int(inside[0]) if len(inside) else None

    def _refuse_unplayed(self, deals: range) -> None:
        if (game := self._first_in(deals.start, deals.stop)) is not None:
            raise StoreError(
                f"Game {game} of {self._folder.name!r} has not been played yet, or its shard is damaged. "
                f"If no command is playing the run, play it with: {command_for('resume', self._folder)}"
            )


def _labels(bot: Any, labels: Sequence[str]) -> Sequence[str]:
    if bot is None:
        return labels
    named = list(bot) if isinstance(bot, Iterable) and not isinstance(bot, str) else [bot]
    if not named or not all(isinstance(each, str) for each in named):
        raise InvalidOptionError(
            Option("bot"), f" cannot be {bot!r:.60}. Give a bot's name, such as {labels[0]!r}, or several."
        )
    for label in named:
        if label not in labels:
            raise unknown("bot", label, labels)
    return named


def _count(games: Any, most: int) -> int:
    if games is None:
        return most
    if isinstance(games, bool) or games < 0:
        raise _not_games(games)
    return min(int(games), most)


def _spans(games: Any, results: Results) -> list[tuple[int, int]]:
    if isinstance(games, str | bytes) or not isinstance(games, Iterable):
        raise _not_games(games)
    spans = []
    for part in [games] if isinstance(games, range) and games.step == 1 else games:
        if isinstance(part, range) and part.step == 1:
            start, stop = part.start, part.stop
        elif isinstance(part, Integral) and not isinstance(part, bool):
            start, stop = int(part), int(part) + 1
        else:
            raise _not_games(games)
        if start < stop:
            _check_number(start if start < 0 else stop - 1, results)
            spans.append((start, stop))
    return spans


def _check_number(game: int, results: Results) -> None:
    if not 0 <= game < results.manifest.games:
        raise InvalidOptionError(
            f"{results.name!r} has no game {game}. Give ",
            Option("games"),
            f" from 0 to {results.manifest.games - 1}.",
        )


def _in_order(spans: list[tuple[int, int]]) -> tuple[np.ndarray, np.ndarray]:
    """Their starts, ascending, and for each the furthest stop so far."""
    starts, stops = np.array(sorted(spans), np.int64).reshape(-1, 2).T
    return starts, np.maximum.accumulate(stops)


def _not_games(games: object) -> InvalidOptionError:
    return InvalidOptionError(
        Option("games"),
        f" cannot be {games!r:.60}. Give a count, such as 1000, or a range or a list of games' numbers.",
    )
