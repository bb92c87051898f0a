"""A ladder as anyone may read it: its board, and the bots that are still being placed."""

from typing import NamedTuple

from sim.games import get_game
from sim.service.db.ladders import Board, Rung, read_board
from sim.service.ladders.fields import builtins_of, field_of
from sim.store import Store
from sim.store.manifest import BotVersion

_DAMAGED = "its files are damaged, so it is left out until it is submitted again"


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
    board, field = read_board(store, game, players), field_of(store, game, players)
    rungs = [rung for rung in board.rungs if rung.bot.builtin or rung.bot in field.placed]
    users = [rung for rung in rungs if not rung.bot.builtin]
    if len(rungs) < len(board.rungs) or len(users) < len(field.placed) or field.is_changing:
        rungs = [rung.model_copy(update={"provisional": True}) for rung in rungs]
    listed = {rung.bot.name for rung in rungs if rung.bot.builtin}
    unrated = [each.bot for each in builtins_of(game) if each.bot.name not in listed and not board.anchors]
    rungs += [Rung(bot=bot, label=bot.label, flag="no games yet") for bot in unrated]
    board.rungs = rungs + [
        Rung(bot=bot, label=bot.label, flag=_DAMAGED, provisional=False) for bot in field.damaged
    ]
    arrivals = []
    for bot, job in field.placements.items():
        if all(rung.bot != bot for rung in board.rungs):
            state = "queued" if job is None else "being rated" if job.state == "done" else job.state
            arrivals.append(Arrival(bot, state, job.done if job else 0, job.total if job else 0))
    return Ladder(board, arrivals)
