"""The runner's side of a submission: load it and check it, confined, then register it."""

import os
import sqlite3
import tempfile
from pathlib import Path

from sim.players.limits import Limits
from sim.players.naming import LoadedBot, find
from sim.service.db.database import reading, writing
from sim.service.jobs.job_queue import MOST_CRASHES
from sim.service.settings import MOST_BOTS_AN_AUTHOR, MOST_IMPORT_SECONDS, Settings
from sim.service.submissions.receipts import Outcome, refusal_of_uploads
from sim.store import Store
from sim.store.files import StoreWriteError
from sim.store.manifest import BotVersion
from sim.store.registry import Registry
from sim.studies.check.registering import register
from sim.studies.check.result import Check, CheckFinding

Verdict = tuple[Outcome, BotVersion | None, Check | None]


def check_next(settings: Settings) -> bool:
    """False if nothing waits. Authors take turns, and each one's uploads keep their order."""
    store = settings.store
    with reading(store) as records:
        served = "SELECT max(id) FROM submissions WHERE author = own.author AND outcome != 'waiting'"
        query = f"SELECT * FROM uploads JOIN submissions AS own ON submission = id ORDER BY ({served}), id"
        if not (row := records.execute(f"{query} LIMIT 1").fetchone()):
            return False
    Registry(store).versions()  # a damaged list is no fault of the upload's
    _note_crashes(store, row["id"], row["crashes"] + 1)
    try:
        outcome, bot, check = _judged(settings, row)
    except (StoreWriteError, OSError):  # nor is a full disk: the upload waits until that is mended
        _note_crashes(store, row["id"], row["crashes"])
        raise
    with writing(store) as records:
        values = (outcome, bot and bot.model_dump_json(), check and check.model_dump_json(), row["id"])
        records.execute(
            "UPDATE submissions SET outcome = ?, bot = ?, report = ?, crashes = 0 WHERE id = ?", values
        )
        records.execute("DELETE FROM uploads WHERE submission = ?", (row["id"],))
    return True


def _note_crashes(store: Store, submission: int, crashes: int) -> None:
    with writing(store) as records:
        records.execute("UPDATE submissions SET crashes = ? WHERE id = ?", (crashes, submission))


def _judged(settings: Settings, row: sqlite3.Row) -> Verdict:
    store = settings.store

    def refused(message: str, traceback: str = "", kind: str = "load") -> Verdict:
        failure = CheckFinding(severity="failure", kind=kind, message=message, traceback=traceback)
        return "refused", None, Check(name=row["file_name"], findings=[failure])

    if refusal := refusal_of_uploads():  # the store may have moved to another machine
        return refused(refusal, kind="service")
    if row["crashes"] >= MOST_CRASHES:
        return refused("The service failed each time it checked this. Tell the organiser.", kind="service")
    with tempfile.TemporaryDirectory(prefix="alea-upload-") as folder:
        path = Path(folder, row["file_name"])
        path.write_bytes(row["content"])
        name = f"{path}:{row['function']}" if row["function"] else path
        (found,) = find([name], row["game"], store, Limits(import_time=MOST_IMPORT_SECONDS))
    if found.problem:
        return refused(found.problem.replace(folder + os.sep, ""), found.traceback)
    if len(found.loaded_bots) > 1:
        names = ", ".join(each.bot.name for each in found.loaded_bots[:10])
        return refused(f"{row['file_name']} holds several bots: {names}. Name the function to submit.")
    bot, bundle, _ = found.loaded_bots[0]
    bot = bot.model_copy(
        update={"author": row["author"], "description": row["description"] or bot.description}
    )
    if refusal := _lack_of_room(store, bot):
        return refused(refusal, kind="service")
    submission = register(LoadedBot(bot, bundle), store)
    if submission.check and submission.check.passed:
        submission.check.findings += _slowness(submission.check, settings.mean_time)
    return submission.outcome, submission.bot, submission.check


def _slowness(check: Check, limit: float) -> list[CheckFinding]:
    if (pace := check.tables[0].seconds_a_decision or 0) <= limit:
        return []
    message = (
        f"It thought {pace * 1000:.3g} ms a decision, and this service allows {limit * 1000:g} ms on average."
    )
    advice = "Ladders and contests will disqualify it. Make it quicker, or submit an earlier version again."
    return [CheckFinding(severity="warning", kind="slow", message=message, advice=advice)]


def _lack_of_room(store: Store, bot: BotVersion) -> str | None:
    others = [
        entry.bot.name
        for entry in Registry(store).standing(bot.game)
        if entry.bot.author == bot.author and entry.bot.name != bot.name
    ]
    if len(others) >= MOST_BOTS_AN_AUTHOR:
        return (
            f"An author may have {MOST_BOTS_AN_AUTHOR} bots for a game. Retire one of {', '.join(others)}, "
            "or give this one its name."
        )
    return None
