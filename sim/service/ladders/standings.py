"""A ladder as anyone may read it: its board, and the bots that are still being placed."""

from typing import NamedTuple

from sim.games import get_game
from sim.service.db.ladders import Board, read_board
from sim.service.ladders.placements import placements_of
from sim.store import Store
from sim.store.manifest import BotVersion


class Arrival(NamedTuple):
    """A standing version that is not on the board yet."""

    bot: BotVersion
    state: str  # of its placement
    done: int
    total: int


class Ladder(NamedTuple):
    board: Board
    arrivals: list[Arrival]


def ladder(store: Store, game: str, players: int) -> Ladder:
    """The runner keeps the board up to date. Until it has, a replaced version is left out here."""
    get_game(game).check_players(players)
    board = read_board(store, game, players)
    standing = placements_of(store, game, players)
    board.rungs = [rung for rung in board.rungs if rung.bot.builtin or rung.bot in standing]
    arrivals = []
    for bot, job in standing.items():
        if all(rung.bot != bot for rung in board.rungs):
            state = "queued" if job is None else "being rated" if job.state == "done" else job.state
            arrivals.append(Arrival(bot, state, job.done if job else 0, job.total if job else 0))
    return Ladder(board, arrivals)
