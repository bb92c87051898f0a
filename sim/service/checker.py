"""The runner's side of a submission: load it and check it, confined, then register it."""

import os
import sqlite3
import tempfile
from pathlib import Path

from sim.errors import AleaError
from sim.service.database import reading, writing
from sim.service.jobs import MOST_CRASHES
from sim.service.settings import MOST_BOTS_AN_AUTHOR
from sim.service.submissions import Outcome, refusal_of_uploads
from sim.store.manifest import BotVersion
from sim.store.registry import Registry
from sim.tournament.check_result import Check, Finding
from sim.tournament.roster import Contestant, find
from sim.tournament.submission import register

Verdict = tuple[Outcome, BotVersion | None, Check | None]


def check_next(store: Path) -> bool:
    """The oldest that waits, so that an author's last upload is the one that stands. False if none does."""
    with reading(store) as records:
        query = "SELECT * FROM submissions JOIN uploads ON submission = id ORDER BY id LIMIT 1"
        if not (row := records.execute(query).fetchone()):
            return False
    with writing(store) as records:
        records.execute("UPDATE submissions SET crashes = crashes + 1 WHERE id = ?", (row["id"],))
    outcome, bot, check = _judged(store, row)
    with writing(store) as records:
        values = (outcome, bot and bot.model_dump_json(), check and check.model_dump_json(), row["id"])
        records.execute(
            "UPDATE submissions SET outcome = ?, bot = ?, report = ?, crashes = 0 WHERE id = ?", values
        )
        records.execute("DELETE FROM uploads WHERE submission = ?", (row["id"],))
    return True


def _judged(store: Path, row: sqlite3.Row) -> Verdict:
    def refused(message: str, traceback: str = "", kind: str = "load") -> Verdict:
        failure = Finding(severity="failure", kind=kind, message=message, traceback=traceback)
        return "refused", None, Check(name=row["file_name"], findings=[failure])

    if refusal := refusal_of_uploads():  # the store may have moved to another machine
        return refused(refusal, kind="service")
    if row["crashes"] >= MOST_CRASHES:
        return refused("The service failed each time it checked this. Tell the organiser.", kind="service")
    with tempfile.TemporaryDirectory(prefix="alea-upload-") as folder:
        path = Path(folder, row["file_name"])
        path.write_bytes(row["content"])
        (found,) = find([f"{path}:{row['function']}" if row["function"] else path], row["game"], store)
    if found.problem:
        return refused(found.problem.replace(folder + os.sep, ""), found.traceback)
    if len(found.contestants) > 1:
        names = ", ".join(each.bot.name for each in found.contestants[:10])
        return refused(f"{row['file_name']} holds several bots: {names}. Name the function to submit.")
    bot, bundle, _ = found.contestants[0]
    bot = bot.model_copy(
        update={"author": row["author"], "description": row["description"] or bot.description}
    )
    try:
        _check_room(store, bot)
    except AleaError as error:
        return refused(str(error), kind="service")
    submission = register(Contestant(bot, bundle), store)
    return submission.outcome, submission.bot, submission.check


def _check_room(store: Path, bot: BotVersion) -> None:
    others = [
        entry.bot.name
        for entry in Registry(store).standing(bot.game)
        if entry.bot.author == bot.author and entry.bot.name != bot.name
    ]
    if len(others) >= MOST_BOTS_AN_AUTHOR:
        raise AleaError(
            f"An author may have {MOST_BOTS_AN_AUTHOR} bots for a game. Retire one of {', '.join(others)}, "
            "or give this one its name."
        )
