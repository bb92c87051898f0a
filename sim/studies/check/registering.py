"""Registers, lists and retires bots."""

import getpass
import re
from collections.abc import Callable
from datetime import datetime
from typing import Literal, NamedTuple
from unicodedata import category

from sim.errors import InvalidOptionError, Option, Part, UnknownNameError, unknown
from sim.games import game_names, get_game
from sim.players.limits import Limits
from sim.players.loaded import LoadedBot, builtin_bots
from sim.players.naming import BotName, ambiguous, resolve_one
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registration, Registry
from sim.studies.check.checking import OnTable, check_bot
from sim.studies.check.result import Check

_AUTHOR = re.compile(r"\w[\w .'-]{0,39}")  # it is typed in AUTHOR/NAME@VERSION, in lists split at commas
_AUTHOR_OPTION = Option("author")
_LONGEST_DESCRIPTION = 300


class Submission(NamedTuple):
    bot: BotVersion
    outcome: Literal["registered", "restored", "unchanged", "refused"]
    check: Check | None  # None where this content already stands


class Listed(NamedTuple):
    bot: BotVersion
    state: Literal["built-in", "current", "earlier", "retired"]
    handle: str  # the shortest name by which commands find it
    submitted: datetime | None = None


def submit(
    name: BotName,
    store: Store,
    *,
    game: str | None = None,
    author: str | None = None,
    description: str | None = None,
    move_time: float,
    on_table: OnTable | None = None,
) -> Submission:
    """Register the very bytes that were checked, and only if they passed."""
    details = {"author": checked_author(author)} if author is not None else {}
    details |= {"description": checked_description(description)} if description is not None else {}
    Registry(store).versions()  # a damaged list is told of before any wait
    found, bundle, _ = resolve_one(name, game, store)
    if found.builtin:
        raise InvalidOptionError(f"{found.name} is built in, so it cannot be submitted. Name a bot's file.")
    bot = found.model_copy(update={"author": found.author or _login_name(), **details})
    return register(LoadedBot(bot, bundle), store, lambda each: check_bot(each, Limits(move_time), on_table))


def register(
    loaded_bot: LoadedBot, store: Store, check_of: Callable[[LoadedBot], Check], check_again: bool = False
) -> Submission:
    bot, bundle, _ = loaded_bot
    registry, identity = Registry(store), Registration(bot=bot).identity
    earlier = registry.versions()
    for entry in registry.standing():
        if (entry.identity, entry.bot.version) == (identity, bot.version) and not check_again:
            registry.mend(entry.bot, bundle.files)
            return Submission(entry.bot, "unchanged", None)
    check = check_of(loaded_bot)
    if not check.passed:
        return Submission(bot, "refused", check)
    entry, has_changed = registry.add(bot, bundle.files)
    was_known = any(other.bot == entry.bot for other in earlier)
    if not has_changed:
        return Submission(entry.bot, "unchanged", check)
    return Submission(entry.bot, "restored" if was_known else "registered", check)


def checked_author(author: str, what: Part = _AUTHOR_OPTION) -> str:
    # Many scripts write vowels as marks, which a pattern does not count as letters.
    name = author.strip()
    unmarked = "".join("_" if at and category(each)[0] == "M" else each for at, each in enumerate(name))
    if not _AUTHOR.fullmatch(unmarked):
        raise InvalidOptionError(
            what, f" cannot be {author[:50]!r}. Use up to 40 letters, digits, spaces, dots and dashes."
        )
    return name


def checked_description(description: str) -> str:
    text = " ".join(description.split())
    if len(text) > _LONGEST_DESCRIPTION or not text.isprintable():
        raise InvalidOptionError(
            Option("description"), f" must be plain text of up to {_LONGEST_DESCRIPTION} characters."
        )
    return text


def _login_name() -> str:
    try:
        return re.sub(r"^\W|[^\w.-]", "_", getpass.getuser())[:40]
    except (KeyError, OSError, ImportError):  # a container's user may have no name
        return "anonymous"


def list_bots(store: Store, game: str | None = None, every_version: bool = False) -> list[Listed]:
    """By game: the built-ins, then the registered bots by name, each from its latest version back."""
    registry, listed = Registry(store), []
    versions, standing = registry.versions(), {entry.bot for entry in registry.standing()}
    for name in [get_game(game).name] if game is not None else game_names():
        shipped = [each.bot for each in builtin_bots(name)]
        listed += [Listed(bot, "built-in", bot.name) for bot in shipped]
        own = [entry for entry in reversed(versions) if entry.bot.game == name]
        authors: dict[str, set[str]] = {bot.name: {""} for bot in shipped}
        for entry in own:
            authors.setdefault(entry.bot.name, set()).add(entry.bot.author)
        for entry in sorted(own, key=lambda entry: (entry.bot.name, entry.bot.author)):
            bot = entry.bot
            handle = bot.label if len(authors[bot.name]) > 1 else bot.name
            if bot in standing:
                listed.append(Listed(bot, "current", handle, entry.submitted))
            elif every_version:
                state: Literal["retired", "earlier"] = "retired" if entry.retired else "earlier"
                listed.append(Listed(bot, state, f"{handle}@{bot.short_version}", entry.submitted))
    return listed


def retire(name: str, store: Store, game: str | None = None) -> tuple[BotVersion, bool]:
    """The latest version of the bot `[AUTHOR/]NAME`, and whether it stood until now."""
    if "@" in name:
        raise InvalidOptionError(f"A bot retires with all of its versions. Name it as {name.split('@')[0]}.")
    author, _, bare = name.rpartition("/")
    games = [get_game(game).name] if game is not None else game_names()
    registry = Registry(store)
    latest = {entry.identity: entry for entry in registry.versions() if entry.bot.game in games}
    named = [each for each in latest.values() if each.bot.name == bare and author in ("", each.bot.author)]
    if not named:
        if any(each.bot.name == name for candidate in games for each in builtin_bots(candidate)):
            raise InvalidOptionError(
                f"{name} is built in, and cannot retire. Leave it out with ", Option("bots"), "."
            )
        known = {entry.bot.name for entry in latest.values()}
        if not known:
            raise UnknownNameError(
                f"No bots are registered in {store}. Name the store with ", Option("results"), "."
            )
        raise unknown("registered bot", name, known)
    standing = [entry for entry in named if not entry.retired]
    if len({entry.bot.game for entry in standing}) > 1:
        raise ambiguous(name, [entry.bot for entry in standing])
    if len(standing) > 1:
        choices = ", ".join(entry.bot.label for entry in standing[:5])
        raise InvalidOptionError(f"{name!r} could mean several bots. Name one of: {choices}.")
    if standing:
        registry.retire(standing[0].identity)
    return (standing or named)[0].bot, bool(standing)
