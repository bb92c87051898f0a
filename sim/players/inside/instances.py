"""Keeps a class bot's instances, and makes them look like one plain bot."""

import inspect
from collections.abc import Callable
from typing import Any

from sim.engine.memory.news import ALONE, News
from sim.engine.view import REMEMBERED, ViewReader


class Instances:
    def __init__(self, make: Callable[[], Any], reader: ViewReader, news: News) -> None:
        self._make, self._news = make, news
        self._sees = callable(getattr(inspect.unwrap(make), "see", None))
        self._events = _Events(reader, news)
        self._held: dict[int, Any] = {}  # each instance's methods, which are quicker to call than it is

    def are_in_games(self, rows: range) -> bool:
        return bool(self._news.instances[rows.start] != ALONE)

    def as_function(self, rows: range) -> Callable[[Any, Any], Any]:
        """For the rows of this request."""
        if not self.are_in_games(rows):
            return self._decide_alone
        news, held, begin, event_of = self._news, self._held, self._begin, self._events
        numbers = news.instances.data[: rows.stop].tolist()

        def decide(view: Any, rng: Any) -> Any:
            number = numbers[rng._row]
            return (held[number] if number > 0 else begin(-number))(view, rng)

        if not self._sees:
            return decide
        ends = [0, *news.ends.data[: rows.stop].tolist()]
        codes = news.events.data[: ends[-1]].tolist()

        def see_and_decide(view: Any, rng: Any) -> Any:
            row = rng._row
            number = numbers[row]
            see, call = held[number] if number > 0 else begin(-number)
            for code in codes[ends[row] : ends[row + 1]]:
                see(event_of[code])
            return call(view, rng)

        return see_and_decide

    def _begin(self, number: int) -> Any:
        self._held.pop(number, None)  # first, so that the two never take memory together
        instance = self._make()
        methods = self._held[number] = (instance.see, instance.__call__) if self._sees else instance.__call__
        return methods

    def _decide_alone(self, view: Any, rng: Any) -> Any:
        """A position out of any game, as when the bot is timed. Its round is all the past that it has."""
        instance = self._make()
        for event in getattr(view, "history", ()) if self._sees else ():
            instance.see(event)
        return instance(view, rng)


class _Events(dict[int, Any]):
    """By their codes in the news. Those of moves are remembered."""

    def __init__(self, reader: ViewReader, news: News) -> None:
        self._own, self._round_ends = reader.game.module("events"), news.round_ends
        self._seats = int(reader.rules["seats"][0])

    def __missing__(self, code: int) -> Any:
        if code < 0:
            round, seat, scores, shown = self._round_ends.item(~code)
            scores = scores.tolist()
            return self._own.round_end_of(
                round, (*scores[seat : self._seats], *scores[:seat]), shown.tolist(), seat
            )
        if len(self) >= REMEMBERED:
            self.clear()
        event = self[code] = self._own.event_of(code // 8, code % 8, self._seats)
        return event
