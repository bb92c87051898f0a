"""A ladder as anyone may read it: its board, who is on the way, and each bot's history."""

from datetime import datetime
from typing import Any, NamedTuple

from pydantic import BaseModel

from sim.games import get_game
from sim.service.db.database import reading
from sim.service.ladders.placements import placements_of
from sim.store import Store
from sim.store.manifest import BotVersion


class Rung(BaseModel):
    """A bot's line on a board. A disqualified one has no rating."""

    bot: BotVersion
    label: str
    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None
    rank_low: int | None = None
    rank_high: int | None = None
    flag: str | None = None
    games: int = 0  # those that the rating rests on, its placement and its rivals' later ones
    deals: int = 0
    faults: int = 0  # in its placement
    seconds_a_decision: float | None = None
    run: str = ""  # its placement


class Board(BaseModel):
    rungs: list[Rung] = []  # best first
    anchors: list[str] = []  # the built-ins whose mean is 1500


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
    with reading(store) as records:
        found = records.execute(
            "SELECT board FROM boards WHERE game = ? AND players = ?", (game, players)
        ).fetchone()
    board = Board.model_validate_json(found[0]) if found else Board()
    standing = placements_of(store, game, players)
    board.rungs = [rung for rung in board.rungs if rung.bot.builtin or rung.bot in standing]
    arrivals = []
    for bot, job in standing.items():
        if all(rung.bot != bot for rung in board.rungs):
            state = "queued" if job is None else "being rated" if job.state == "done" else job.state
            arrivals.append(Arrival(bot, state, job.done if job else 0, job.total if job else 0))
    return Ladder(board, arrivals)


def history(store: Store, game: str, players: int, author: str, name: str) -> list[dict[str, Any]]:
    """Oldest first, over all of the bot's versions: `time`, `version`, `elo`, its bounds, and `games`."""
    query = (
        "SELECT time, version, elo, elo_low, elo_high, games FROM ratings "
        "WHERE game = ? AND players = ? AND author = ? AND name = ? ORDER BY time"
    )
    with reading(store) as records:
        rows = records.execute(query, (game, players, author, name)).fetchall()
    return [{**row, "time": datetime.fromisoformat(row["time"])} for row in rows]
