"""The tables `boards` and `ratings`: each ladder as it stands, and every rating that it has shown."""

from datetime import datetime
from typing import TypedDict, cast

from pydantic import BaseModel

from sim.service.db.database import reading, stamp, writing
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
    games: int = 0  # those that the rating rests on
    deals: int = 0
    faults: int = 0  # in its placement
    seconds_a_decision: float | None = None
    run: str = ""  # its placement
    provisional: bool = True  # until a tournament of exactly the standing field has rated it


class Board(BaseModel):
    rungs: list[Rung] = []  # best first
    anchors: list[str] = []  # the built-ins whose mean is 1500
    runs: list[str] = []  # those that the ratings come from


class PastRating(TypedDict):
    time: datetime
    version: str
    elo: float
    elo_low: float | None
    elo_high: float | None
    games: int
    provisional: bool


def read_board(store: Store, game: str, players: int) -> Board:
    query = "SELECT board FROM boards WHERE game = ? AND players = ?"
    with reading(store) as records:
        found = records.execute(query, (game, players)).fetchone()
    return Board.model_validate_json(found[0]) if found else Board()


def bases(store: Store) -> dict[tuple[str, int], str]:
    """What each board was rated from, by game and table size."""
    with reading(store) as records:
        rows = records.execute("SELECT game, players, basis FROM boards")
        return {(game, players): basis for game, players, basis in rows}


def write_board(store: Store, game: str, players: int, basis: str, board: Board) -> None:
    with writing(store) as records:
        values = game, players, basis, board.model_dump_json()
        records.execute("REPLACE INTO boards VALUES (?, ?, ?, ?)", values)
        for rung in board.rungs:
            if rung.elo is not None:
                whose = (game, players, rung.bot.author, rung.bot.name, rung.bot.version)
                rating = (stamp(), rung.elo, rung.elo_low, rung.elo_high, rung.games, rung.provisional)
                records.execute(
                    "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", whose + rating
                )


def history(store: Store, game: str, players: int, author: str, name: str) -> list[PastRating]:
    """Oldest first, over all of the bot's versions."""
    query = (
        "SELECT time, version, elo, elo_low, elo_high, games, provisional FROM ratings "
        "WHERE game = ? AND players = ? AND author = ? AND name = ? ORDER BY time"
    )
    with reading(store) as records:
        rows = records.execute(query, (game, players, author, name)).fetchall()
    return [
        cast(
            PastRating,
            dict(row, time=datetime.fromisoformat(row["time"]), provisional=bool(row["provisional"])),
        )
        for row in rows
    ]
