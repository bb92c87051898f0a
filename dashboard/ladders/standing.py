"""A ladder as all viewers share it, and its rungs in words, links and a chart."""

import functools
import time
from collections.abc import Sequence

from plotly.graph_objects import Figure

from dashboard import links, parts
from dashboard.charts.intervals import Interval, interval_chart
from dashboard.theme import bot_colours
from sim.estimate import Estimate
from sim.phrases import Quantity, counted, number
from sim.reports.run import rank_range
from sim.service.db import jobs
from sim.service.db.ladders import Board, Rung
from sim.service.ladders import standings
from sim.service.ladders.standings import Arrival, Ladder
from sim.stats.ratings import CENTRE
from sim.store import Store
from sim.store.manifest import BotVersion

_STATES = {
    "queued": "waits for its placement",
    "running": "is being placed",
    "failed": "could not be placed: tell the organiser",
    "cancelling": "has had its placement stopped by the organiser",
    "cancelled": "has had its placement stopped by the organiser",
    "being rated": "is being rated",
}


def read(store: Store, game: str, players: int) -> Ladder:
    """At most once a second, however many are looking. It holds nothing private."""
    return _read(store, game, players, int(time.monotonic()))


@functools.lru_cache(maxsize=32)
def _read(store: Store, game: str, players: int, second: int) -> Ladder:
    return standings.ladder(store, game, players)


def link(bot: BotVersion, players: int) -> str:
    return links.link_to("ladder", game=bot.game, players=players, bot=bot.label)


def colours(board: Board) -> dict[str, str]:
    return bot_colours(rung.label for rung in board.rungs)


def elo(rung: Rung) -> Quantity:
    return number(Estimate.of(vars(rung), "elo"))


def sample(rung: Rung) -> str:
    return f"{counted(rung.games, 'game')} on {counted(rung.deals, 'deal')}"


def place_in_words(rung: Rung, board: Board) -> str:
    """A sentence that ends in its sample."""
    if rung.rank_low is None:
        return f"{rung.label} has no rank: {rung.flag or 'its games do not tell'}."
    ranked = sum(each.rank_low is not None for each in board.rungs)
    rank = rank_range(rung.rank_low, rung.rank_high)
    return f"{rung.label} ranks {rank} of {ranked}, at {elo(rung)} Elo ({sample(rung)})."


def state_in_words(arrival: Arrival) -> str:
    return _STATES.get(arrival.state, arrival.state)


def progress_in_words(arrival: Arrival) -> str:
    return f"{arrival.done:,} of {arrival.total:,} games" if arrival.total else ""


def show_runner_state(store: Store) -> None:
    if state := jobs.runner_state(store):
        parts.note(state)


def show_chart(rungs: Sequence[Rung], board: Board) -> None:
    colour = colours(board)
    rows = tuple(
        Interval(rung.label, elo(rung), colour[rung.label]) for rung in rungs if rung.elo is not None
    )
    if rows:
        parts.chart(_chart(rows))


@functools.lru_cache(maxsize=64)  # a new board reaches all viewers at once
def _chart(rows: tuple[Interval, ...]) -> Figure:
    return interval_chart(rows, "Elo, with its 95% interval", reference=CENTRE)
