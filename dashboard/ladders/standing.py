"""A ladder as all viewers share it, and its rungs in words, links and a chart."""

import functools
import time
from collections.abc import Sequence

from plotly.graph_objects import Figure

from dashboard import links, parts
from sim.for_pages.charts import Interval, bot_colours, interval_chart
from sim.for_pages.common import Estimate, Quantity, Store, Verdict, games_on_deals, number
from sim.for_pages.games import Game, get_game
from sim.for_pages.ladders import is_quick_builtin
from sim.for_pages.results import CENTRE, BotVersion, rank_range
from sim.for_pages.service import Arrival, Board, Ladder, Rung, jobs, standings

PROVISIONAL_MEANS = (
    "A provisional rating is a quick first estimate, and may still move. When the service has time, all "
    "bots on the ladder play one tournament, and its ratings replace the provisional ones."
)
_STATES = {
    "queued": "is waiting to play for its rank",
    "running": "is playing for its rank",
    "failed": "could not be ranked; tell the organiser",
    "cancelling": "is not ranked, because the organiser stopped its games",
    "cancelled": "is not ranked, because the organiser stopped its games",
    "being rated": "is being rated",
}


def read(store: Store, game: str, players: int) -> Ladder:
    """At most once a second, however many are looking. It holds nothing private."""
    return _read(store, game, players, int(time.monotonic()))


@functools.lru_cache(maxsize=32)
def _read(store: Store, game: str, players: int, second: int) -> Ladder:
    return standings.ladder(store, game, players)


def link(bot: BotVersion, players: int) -> str:
    """To the bot's own page."""
    return links.link_to("ladder", game=bot.game, players=players, bot=bot.label)


def choose_players(game: Game) -> int:
    sizes = {str(players): players for players in game.players}
    return links.choose("Players", "players", sizes, str(game.default_players))


def colours(board: Board) -> dict[str, str]:
    return bot_colours(rung.label for rung in board.rungs)


def elo(rung: Rung) -> Quantity:
    return number(Estimate.of(vars(rung), "elo"))


def is_summit(bot: BotVersion) -> bool:
    return bot.builtin and not is_quick_builtin(get_game(bot.game), bot.name)


def is_provisional(rung: Rung) -> bool:
    """A bot without a rating has nothing to settle."""
    return rung.provisional and rung.elo is not None


def notes_on(rung: Rung, board: Board) -> list[str]:
    notes = []
    if rung.bot.builtin:
        is_anchor = rung.bot.name in board.anchors
        notes.append("anchor" if is_anchor else "summit" if is_summit(rung.bot) else "built in")
    if is_provisional(rung):
        notes.append("provisional")
    return [*notes, rung.flag] if rung.flag else notes


def place_in_words(rung: Rung, board: Board) -> Verdict:
    if rung.rank_low is None:
        return Verdict(f"{rung.label} has no rank: {rung.flag or 'it has played too few games'}")
    ranked = sum(each.rank_low is not None for each in board.rungs)
    place = f"{rung.label} ranks {rank_range(rung.rank_low, rung.rank_high)} of {ranked}"
    detail = "This rating is provisional" if is_provisional(rung) else ""
    return Verdict(f"{place}, with {elo(rung)} Elo", detail, games_on_deals(rung.games, rung.deals))


def state_in_words(arrival: Arrival) -> str:
    return _STATES.get(arrival.state, arrival.state)


def progress_in_words(arrival: Arrival) -> str:
    return f"{arrival.done:,} of {arrival.total:,} games" if arrival.total else ""


def show_runner_state(store: Store) -> None:
    if state := jobs.runner_state(store):
        parts.note(state)


def show_chart(rungs: Sequence[Rung], board: Board) -> None:
    colour = colours(board)
    if rated := [rung for rung in rungs if rung.elo is not None]:
        parts.chart(_chart(tuple(Interval(rung.label, elo(rung), colour[rung.label]) for rung in rated)))


@functools.lru_cache(maxsize=64)  # a new board reaches all viewers at once
def _chart(rows: tuple[Interval, ...]) -> Figure:
    return interval_chart(rows, "Elo, with its 95% interval", reference=CENTRE)
