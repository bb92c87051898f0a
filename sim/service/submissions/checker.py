"""The runner's side of a submission: load it and check it, confined, then register it."""

import os
import shutil
import tempfile
import threading
import time
from pathlib import Path

from sim.games import get_game
from sim.players.limits import Limits
from sim.players.loaded import LoadedBot
from sim.players.naming import find
from sim.service.contests.entries import tables_to_check
from sim.service.db import submissions
from sim.service.db.jobs import MOST_CRASHES
from sim.service.db.submissions import Outcome, Waiting
from sim.service.settings import MOST_BOTS_AN_AUTHOR, MOST_IMPORT_SECONDS, Settings
from sim.service.submissions.receipts import refusal_of_uploads
from sim.store import Store
from sim.store.files import StoreWriteError
from sim.store.manifest import BotVersion
from sim.store.registry import Registry
from sim.studies.check.checking import check_bot
from sim.studies.check.registering import register
from sim.studies.check.request import Table
from sim.studies.check.result import Check, CheckFinding

_Checked = tuple[Outcome, BotVersion | None, Check | None]

# A bot has nothing to wait for, and a sleeper would hold a lane for minutes.
_LIMITS = Limits(wait_in_moves=1)
_being_checked: set[str] = set()  # authors. Each gets one lane at a time, and cannot hold up the others
_choosing = threading.Lock()


def clear_leftovers(store: Store) -> None:
    """Of a runner that was killed while an upload loaded."""
    shutil.rmtree(store.loading, ignore_errors=True)


def check_next(settings: Settings) -> bool:
    """False if nothing waits. Several threads may call it."""
    with _choosing:
        if not (waiting := submissions.next_waiting(settings.store, _being_checked)):
            return False
        _being_checked.add(waiting.upload.author)
    try:
        _check(settings, waiting)
    finally:
        with _choosing:
            _being_checked.remove(waiting.upload.author)
    return True


def _check(settings: Settings, waiting: Waiting) -> None:
    store, started = settings.store, time.monotonic()
    Registry(store).versions()  # a damaged list is no fault of the upload's
    submissions.note_crashes(store, waiting.id, waiting.crashes + 1)
    try:
        checked = _checked(settings, waiting)
    except (StoreWriteError, OSError):  # nor is a full disk: the upload waits until that is mended
        submissions.note_crashes(store, waiting.id, waiting.crashes)
        raise
    submissions.settle(store, waiting.id, *checked, seconds=time.monotonic() - started)


def _checked(settings: Settings, waiting: Waiting) -> _Checked:
    store, (_, crashes, received, upload) = settings.store, waiting

    def refused(message: str, traceback: str = "", kind: str = "load") -> _Checked:
        failure = CheckFinding(severity="failure", kind=kind, message=message, traceback=traceback)
        return "refused", None, Check(name=upload.file_name, findings=[failure])

    if refusal := refusal_of_uploads():  # the store may have moved to another machine
        return refused(refusal, kind="service")
    if crashes >= MOST_CRASHES:
        return refused("The service failed each time it checked this. Tell the organiser.", kind="service")
    store.loading.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=store.loading) as folder:
        path = Path(folder, upload.file_name)
        path.write_bytes(upload.content)
        name = f"{path}:{upload.function}" if upload.function else path
        (found,) = find([name], upload.game, store, Limits(import_time=MOST_IMPORT_SECONDS))
    if found.problem:
        return refused(found.problem.replace(folder + os.sep, ""), found.traceback)
    if len(found.loaded_bots) > 1:
        names = ", ".join(each.bot.name for each in found.loaded_bots[:10])
        return refused(f"{upload.file_name} holds several bots: {names}. Name the function to submit.")
    bot, bundle, _ = found.loaded_bots[0]
    description = upload.description or bot.description
    bot = bot.model_copy(update={"author": upload.author, "description": description})
    if refusal := _lack_of_room(store, bot):
        return refused(refusal, kind="service")
    contests = [
        Table(players, get_game(bot.game).options.model_validate(options), contest)
        for contest, players, options in tables_to_check(store, upload.author, bot.game, received)
    ]
    submission = register(
        LoadedBot(bot, bundle),
        store,
        lambda each: check_bot(each, _LIMITS, contests=contests),
        bool(contests),
    )
    if submission.check and submission.check.passed:
        submission.check.findings += _slowness(submission.check, settings.mean_time)
    return submission.outcome, submission.bot, submission.check


def _slowness(check: Check, limit: float) -> list[CheckFinding]:
    if (pace := check.tables[0].seconds_a_decision or 0) <= limit:
        return []
    took, allowed = f"{pace * 1000:.3g} ms", f"{limit * 1000:g} ms"
    message = f"It took {took} per decision, but this service allows {allowed} on average."
    advice = "Ladders and contests will disqualify it. Make it quicker, or submit an earlier version again."
    return [CheckFinding(severity="warning", kind="slow", message=message, advice=advice)]


def _lack_of_room(store: Store, bot: BotVersion) -> str | None:
    standing = [entry.bot for entry in Registry(store).standing(bot.game)]
    others = [other.name for other in standing if other.author == bot.author and other.name != bot.name]
    if len(others) >= MOST_BOTS_AN_AUTHOR:
        return (
            f"An author may have at most {MOST_BOTS_AN_AUTHOR} bots for a game. Retire one of "
            f"{', '.join(others)}, or replace one by giving this bot the same name."
        )
    return None
