"""Uploads: taken in at once, and checked by the runner. Nothing here runs an upload's code."""

import re
from datetime import timedelta

from sim.errors import BotLoadError, InvalidOptionError
from sim.games import get_game
from sim.players.confine import confinement_gap
from sim.players.loaded import stored_bot
from sim.players.text import one_line
from sim.service.access import NotAllowedError, NotFoundError, OverLimitError, Viewer, as_known
from sim.service.contests.entries import notes_on_entry
from sim.service.db import submissions
from sim.service.db.database import Records, writing
from sim.service.db.submissions import Receipt, Upload
from sim.service.settings import MOST_UPLOAD_BYTES, Settings
from sim.store import Store
from sim.store.manifest import BotVersion, now
from sim.store.registry import Registry
from sim.studies.check.registering import checked_description


class UploadTooLargeError(OverLimitError):
    def __init__(self) -> None:
        super().__init__(f"The upload is over {MOST_UPLOAD_BYTES >> 20} MB. Keep only what the bot needs.")


def refusal_of_uploads() -> str | None:
    """Why this machine takes none."""
    gap = confinement_gap()
    return gap and f"This service takes no uploads. {gap}"


def receive(
    settings: Settings,
    viewer: Viewer,
    file_name: str,
    content: bytes,
    *,
    function: str | None = None,
    game: str | None = None,
    description: str | None = None,
    author: str | None = None,
) -> Receipt:
    """Once this returns, the upload is on the disk. Only the organiser may name another `author`."""
    viewer.must_be_known("submit a bot")
    (author,) = as_known(settings.store, [author or viewer.name])
    viewer.must_own(author, f"submit as {author}")
    if refusal := refusal_of_uploads():
        raise NotAllowedError(refusal)
    if len(content) > MOST_UPLOAD_BYTES:
        raise UploadTooLargeError
    if function and not (function.isidentifier() and len(function) <= 200):
        raise InvalidOptionError(f"{one_line(function, 60)!r} cannot be a function's name.")
    game = get_game(game).name if game else None
    description = checked_description(description) if description else None
    upload = Upload(author, _plain_name(file_name), function or None, game, description, content)
    with writing(settings.store) as records:
        if not viewer.is_organiser:
            _check_rate(records, author, settings.submissions_an_hour)
        return submissions.add(records, upload)


def _plain_name(file_name: str) -> str:
    stem, dot, suffix = re.split(r"[/\\]", file_name)[-1].rpartition(".")
    if not dot or suffix.lower() not in ("py", "zip"):
        raise BotLoadError(
            f"{one_line(file_name, 60)!r} is not a bot. Upload a .py file, or a .zip with a bot.py."
        )
    plain = re.sub(r"[^\w .-]", "_", stem).strip(" .")[:50]
    return f"{plain or 'bot'}.{suffix.lower()}"


def _check_rate(records: Records, author: str, most: int) -> None:
    hour, time = timedelta(hours=1), now()
    times = submissions.times_since(records, author, time - hour)
    if len(times) >= most:
        minutes = (times[most - 1] + hour - time) // timedelta(minutes=1) + 1
        raise OverLimitError(
            f"An author may submit {most} times an hour. Try again in {minutes} min. "
            "Meanwhile, `alea check` runs the same check on your own machine."
        )


def receipt(store: Store, viewer: Viewer, number: int) -> Receipt:
    viewer.must_be_known("read a submission")
    if not (found := submissions.by_number(store, number)):
        raise NotFoundError(f"There is no submission {number}.")
    viewer.must_own(found.author, "read a submission")
    return found


def receipts(store: Store, viewer: Viewer, most: int = 50) -> list[Receipt]:
    """The viewer's own, or for the organiser everyone's; newest first."""
    viewer.must_be_known("read submissions")
    return submissions.latest(store, None if viewer.is_organiser else viewer.name, most)


def notes_on(store: Store, checked: Receipt) -> list[str]:
    """What follows from a submission, in sentences for its author."""
    if checked.outcome == "waiting":
        return []
    bot = checked.bot
    notes = notes_on_entry(store, checked.author, checked.id, checked.received, bot.game if bot else None)
    if not (
        checked.is_accepted and bot and any(each.bot == bot for each in Registry(store).standing(bot.game))
    ):
        return notes
    game = get_game(bot.game)
    return [*notes, f"It plays on each ladder of {game.title}, first with {game.default_players} players."]


def _versions(store: Store, game: str, author: str, name: str) -> list[BotVersion]:
    found = [entry.bot for entry in Registry(store).versions() if entry.identity == (game, author, name)]
    if not found:
        raise NotFoundError(
            f"{one_line(author, 60)} has no bot {one_line(name, 80)!r} for {one_line(game, 60)}."
        )
    return found


def source(
    store: Store, viewer: Viewer, game: str, author: str, name: str, version: str = ""
) -> dict[str, bytes]:
    """The files of the latest version that starts with `version`."""
    viewer.must_own(author, "read a bot's source")
    found = [bot for bot in _versions(store, game, author, name) if bot.version.startswith(version)]
    if not found:
        raise NotFoundError(f"{name} has no version {one_line(version, 64)!r}.")
    bundle = stored_bot(found[-1], Registry(store).files(found[-1]), store.bots).bundle
    return bundle.files if len(bundle.files) == 1 else bundle.as_folder()


def retire(store: Store, viewer: Viewer, game: str, author: str, name: str) -> None:
    viewer.must_own(author, "retire a bot")
    _versions(store, game, author, name)
    Registry(store).retire((game, author, name))
