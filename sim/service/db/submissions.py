"""The tables `submissions` and `uploads`. An upload's bytes are kept only until it is checked."""

import hashlib
from collections.abc import Collection
from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import BaseModel

from sim.service.db.database import Records, reading, stamp, writing
from sim.service.db.jobs import turns_taken
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.studies.check.result import Check

Outcome = Literal["waiting", "registered", "restored", "unchanged", "refused"]


class Upload(NamedTuple):
    author: str
    file_name: str
    function: str | None
    game: str | None
    description: str | None
    content: bytes


class Waiting(NamedTuple):
    id: int
    crashes: int  # of the service, while it was checking this upload
    received: datetime
    upload: Upload


class Receipt(BaseModel):
    id: int
    author: str
    received: datetime  # deadlines go by this, however long the check waits
    file_name: str
    digest: str  # the SHA-256 of the upload
    outcome: Outcome
    bot: BotVersion | None  # once it has loaded
    check: Check | None

    @property
    def is_accepted(self) -> bool:
        return self.outcome not in ("waiting", "refused")


def _selected(records: Records, condition: str, *values: object, report: str = "report") -> list[Receipt]:
    columns = f"id, author, received, file_name, digest, outcome, bot, {report}"
    receipts = []
    for row in records.execute(f"SELECT {columns} FROM submissions WHERE {condition}", values):
        bot = row["bot"] and BotVersion.model_validate_json(row["bot"])
        check = row[-1] and Check.model_validate_json(row[-1])
        receipts.append(Receipt(**{**row, "bot": bot, "check": check}))
    return receipts


def by_number(store: Store, number: int) -> Receipt | None:
    with reading(store) as records:
        return next(iter(_selected(records, "id = ?", number)), None) if 0 < number < 2**63 else None


def latest(store: Store, author: str | None, most: int) -> list[Receipt]:
    """Of one author, or of all; newest first."""
    with reading(store) as records:
        return _selected(records, "author = coalesce(?, author) ORDER BY id DESC LIMIT ?", author, most)


def checks_of(store: Store, version: str) -> list[Receipt]:
    """Newest first."""
    with reading(store) as records:
        return _selected(records, "instr(bot, ?) AND report IS NOT NULL ORDER BY id DESC", version)


def possibly_for(records: Records, game: str, start: datetime, end: datetime) -> list[Receipt]:
    """Those for this game or for no known game, oldest first. Their checks are not read."""
    condition = "coalesce(json_extract(bot, '$.game'), game, ?) = ? AND received BETWEEN ? AND ?"
    return _selected(records, f"{condition} ORDER BY id", game, game, stamp(start), stamp(end), report="NULL")


def times_since(records: Records, author: str, start: datetime) -> list[datetime]:
    """Newest first."""
    query = "SELECT received FROM submissions WHERE author = ? AND received > ? ORDER BY received DESC"
    return [datetime.fromisoformat(time) for (time,) in records.execute(query, (author, stamp(start)))]


def add(records: Records, upload: Upload) -> Receipt:
    *details, content = upload
    columns = "author, file_name, function, game, description, digest, received, outcome"
    insert = f"INSERT INTO submissions ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, 'waiting')"
    number = records.execute(insert, (*details, hashlib.sha256(content).hexdigest(), stamp())).lastrowid
    records.execute("INSERT INTO uploads VALUES (?, ?)", (number, content))
    return _selected(records, "id = ?", number)[0]


def next_waiting(store: Store, but_for: Collection[str] = ()) -> Waiting | None:
    """Of the author who has had least of the machine, or has waited longest. Each one's keep their order."""
    served = "SELECT max(id) FROM submissions WHERE author = own.author AND outcome != 'waiting'"
    waiting = "FROM uploads JOIN submissions AS own ON submission = id"
    with reading(store) as records:
        rows = records.execute(f"SELECT id, author {waiting} ORDER BY ({served}), id").fetchall()
        if not (rows := [row for row in rows if row["author"] not in but_for]):
            return None
        turns = turns_taken(records)
        first = min(rows, key=lambda row: turns[row["author"]])
        row = records.execute(f"SELECT * {waiting} WHERE id = ?", (first["id"],)).fetchone()
    upload = Upload(*(row[name] for name in Upload._fields))
    return Waiting(row["id"], row["crashes"], datetime.fromisoformat(row["received"]), upload)


def note_crashes(store: Store, number: int, crashes: int) -> None:
    with writing(store) as records:
        records.execute("UPDATE submissions SET crashes = ? WHERE id = ?", (crashes, number))


def settle(
    store: Store,
    number: int,
    outcome: Outcome,
    bot: BotVersion | None,
    check: Check | None,
    seconds: float = 0,
) -> None:
    change = "UPDATE submissions SET outcome = ?, bot = ?, report = ?, seconds = ?, crashes = 0 WHERE id = ?"
    values = outcome, bot and bot.model_dump_json(), check and check.model_dump_json(), seconds, number
    with writing(store) as records:
        records.execute(change, values)
        records.execute("DELETE FROM uploads WHERE submission = ?", (number,))
