"""Turns the ways in which a user names bots into versions and their files."""

import functools
import os
import re
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from sim.declare import declaration_of, declared
from sim.errors import (
    AleaError,
    BotLoadError,
    InvalidOptionError,
    Option,
    Part,
    UnknownNameError,
    unknown,
)
from sim.games import get_game
from sim.parameters import Values
from sim.paths import user_path
from sim.players.bot_function import BotFunction, LoadFailure
from sim.players.bundle import PICKLE, Bundle, entries, is_folder_of_entries, read_bundle
from sim.players.callables import matching
from sim.players.discovery import discover
from sim.players.given_values import split_values
from sim.players.limits import Limits
from sim.players.loaded import (
    LoadedBot,
    builtin_bots,
    damaged,
    loaded_bot_of,
    registered_bot,
)
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registration, Registry

BotName: TypeAlias = str | os.PathLike[str] | Callable[..., Any]
ALL = "all"


class Found(NamedTuple):
    """What one name, or one entry of a folder, turned out to be."""

    name: str
    loaded_bots: list[LoadedBot]
    error: AleaError | None = None
    traceback: str = ""
    refusals: str = ""  # the traceback, where it lists what cannot be compiled
    is_left_out: bool = False  # a damaged bot does not keep the rest of `all` from playing

    @property
    def problem(self) -> str:
        return str(self.error or "")


class _File(NamedTuple):
    path: Path
    function: str | None
    in_memory: Callable[..., Any] | None = None  # what the user passed, which the file must match


class _Read(NamedTuple):
    file: _File
    bundle: Bundle


def hidden_by_builtins(loaded_bots: Sequence[LoadedBot], store: Store) -> list[str]:
    """A note for each registered bot that the user may have meant."""
    chosen = [each.bot for each in loaded_bots]
    names = {(bot.game, bot.name) for bot in chosen if bot.builtin}
    return [
        f"{bot.name} is the built-in bot. The registered one is {bot.name}@{bot.short_version}."
        for bot in (entry.bot for entry in Registry(store).standing())
        if (bot.game, bot.name) in names and bot not in chosen
    ]


def left_out_of_all(names: Sequence[BotName], game: str, store: Store) -> list[str]:
    """A note for each damaged bot that `all` would have named. It is for everyone, so it has no path."""
    return [
        f"{bot.label}@{bot.short_version} is left out, because its files are damaged. See `alea doctor`."
        for bot in (Registry(store).damaged(game) if ALL in names else [])
    ]


def resolve(
    names: Sequence[BotName], game: str | None, store: Store, in_memory: bool = False
) -> list[LoadedBot]:
    """All of the bots, in order, or one error that names every one that does not load."""
    return [bot for each in _all_loaded(names, game, store, in_memory) for bot in each.loaded_bots]


def resolve_each(
    names: Sequence[BotName], game: str | None, store: Store, in_memory: bool = False
) -> list[LoadedBot]:
    """One bot for each name."""
    found = _all_loaded(names, game, store, in_memory)
    if len(found) > len(names):
        folder = next(name for name in names if not callable(name) and is_folder_of_entries(Path(name)))
        raise InvalidOptionError(f"{folder} holds several bots. Name one of the files in it.")
    for each in found:
        if len(each.loaded_bots) > 1:
            held = ", ".join(loaded_bot.bot.name for loaded_bot in each.loaded_bots)
            how = "" if each.name == ALL else ", as PATH:FUNCTION"
            raise InvalidOptionError(f"{each.name} holds several bots: {held}. Name one{how}.")
    return [each.loaded_bots[0] for each in found]


def resolve_one(name: BotName, game: str | None, store: Store) -> LoadedBot:
    return resolve_each([name], game, store)[0]


def _all_loaded(names: Sequence[BotName], game: str | None, store: Store, in_memory: bool) -> list[Found]:
    found = find(names, game, store, in_memory=in_memory)
    if any(each.loaded_bots for each in found):
        found = [each for each in found if not each.is_left_out]
    errors = {each.problem: _with_refusals(each.error, each.refusals) for each in found if each.error}
    if len(errors) > 1:
        kinds = {type(error) for error in errors.values()}
        lines: list[Part] = [part for error in errors.values() for part in ("\n  ", error)]
        raise (kinds.pop() if len(kinds) == 1 else BotLoadError)(f"{len(errors)} bots cannot play:", *lines)
    for error in errors.values():
        raise error
    return found


def _with_refusals(error: AleaError, refusals: str) -> AleaError:
    return BotLoadError(error, "\n", textwrap.indent(refusals, "  ").rstrip()) if refusals else error


def find(
    names: Sequence[BotName],
    game: str | None,
    store: Store,
    limits: Limits | None = None,
    in_memory: bool = False,
) -> list[Found]:
    """Files are read once, here, and imported only in confined processes.

    With `in_memory`, a callable is taken as it is now. Without, it stands for its file, and must match it.
    """
    limits = limits or Limits()
    if game is not None:
        get_game(game)
    items: list[Found | _Read] = []
    for name in names:
        try:
            bare, values = split_values(name)
            items += [_with_values(item, values) for item in _items(bare, game, store, in_memory)]
        except AleaError as error:
            items.append(Found(_name_of(name) if callable(name) else str(name), [], error))
    loaded = iter(
        discover([item.bundle.with_values({}) for item in items if isinstance(item, _Read)], limits)
    )
    return [item if isinstance(item, Found) else _chosen(*item, next(loaded), game, limits) for item in items]


def _items(name: BotName, game: str | None, store: Store, in_memory: bool) -> Sequence[Found | _Read]:
    if callable(name):
        return [_captured(name) if in_memory else _read(_file_of_callable(name))]
    if name == ALL:
        return _all_registered(game, store)
    if file := _as_file(name, game, store):
        return list(map(_read, _entries(file)))
    return [Found(str(name), _by_name(str(name), game, store))]


def _with_values(item: Found | _Read, values: Values) -> Found | _Read:
    if not values:
        return item
    if isinstance(item, _Read):  # its parameters are known, and the values checked, once it is imported
        return item._replace(bundle=item.bundle.with_values(item.bundle.values | values))
    changed = [each.with_values(each.declared_parameters(), values) for each in item.loaded_bots]
    return item._replace(loaded_bots=changed)


def _as_file(name: str | os.PathLike[str], game: str | None, store: Store) -> _File | None:
    if not isinstance(name, str):
        return _File(Path(name), None)
    with_function = re.fullmatch(r"(.+):(\w+)", name)
    path, function = with_function.groups() if with_function and not os.path.lexists(name) else (name, None)
    if not re.search(r"[/\\]|\.(py|zip)$", path, re.IGNORECASE) and not os.path.lexists(path):
        return None
    # A bare name means the bot of that name, even beside a folder that is called the same.
    if function is None and _known(name, game, store):
        return None
    return _File(user_path(path), function)


def _name_of(bot: Callable[..., Any]) -> str:
    while isinstance(bot, functools.partial) and not hasattr(bot, "__name__"):
        bot = bot.func
    name = getattr(bot, "__name__", type(bot).__name__)
    return "unnamed" if name == "<lambda>" else name


def _as_bot(candidate: Callable[..., Any]) -> Callable[..., Any]:
    if declaration_of(candidate):
        return candidate
    if isinstance(candidate, functools.partial) and (declaration := declaration_of(candidate.func)):
        return declared(functools.partial(candidate), declaration)
    raise BotLoadError(
        f'{_name_of(candidate)} is not a bot. Put @bot("GAME") above it. If it makes a bot, call it and '
        "pass what it returns."
    )


def _captured(bot: Callable[..., Any]) -> _Read:
    from sim.players.callables.capturing import capture  # loads cloudpickle

    name = _name_of(bot)
    return _Read(_File(Path(name), name), capture(_as_bot(bot), name))


def _file_of_callable(bot: Callable[..., Any]) -> _File:
    return _File(*matching.file_of(_as_bot(bot), _name_of(bot)), in_memory=bot)


def _entries(file: _File) -> list[_File]:
    if not is_folder_of_entries(file.path):
        return [file]
    if not (paths := entries(file.path)):
        raise BotLoadError(
            f"{file.path} holds no bot.py and no bots. A bot is a .py file, or a folder or zip."
        )
    return [_File(path, file.function) for path in paths]


def _read(file: _File) -> Found | _Read:
    try:
        return _Read(file, read_bundle(file.path))
    except AleaError as error:
        return Found(str(file.path), [], error)


def _chosen(
    file: _File, bundle: Bundle, loaded: list[BotFunction] | LoadFailure, game: str | None, limits: Limits
) -> Found:
    shown = str(file.path)
    if isinstance(loaded, LoadFailure):
        message = loaded.message.removeprefix(f"{PICKLE}: ")
        is_named = message.startswith(f"{file.path.name}:")
        problem = shown + message.removeprefix(file.path.name) if is_named else f"{shown}: {message}"
        return Found(shown, [], BotLoadError(problem), loaded.traceback, loaded.refusals)
    named = [bot_function for bot_function in loaded if file.function in (None, bot_function.name)]
    if not named:
        error = unknown("bot", str(file.function), [each.name for each in loaded])
        return Found(shown, [], UnknownNameError(f"{shown}: ", error))
    playing = [each for each in named if game in (None, each.game)]
    if not playing:
        problem = f"{shown}: {named[0].name} plays {named[0].game}, not {game}. Check its @bot line."
        return Found(shown, [], BotLoadError(problem))
    if file.in_memory and (
        mismatch := matching.mismatch(file.in_memory, named[0].name, file.path, bundle, limits)
    ):
        return Found(shown, [], mismatch)
    source = "" if bundle.entry == PICKLE else file.path.absolute().name
    try:
        return Found(
            shown, [loaded_bot_of(each, bundle, source).with_values(each.parameters, {}) for each in playing]
        )
    except AleaError as error:
        return Found(shown, [], type(error)(f"{shown}: ", error))


def registered(name: str, game: str | None, store: Store) -> list[Registration]:
    """The versions that `[AUTHOR/]NAME[@VERSION]` can mean: without a version, the standing ones."""
    author, _, rest = name.rpartition("/")
    bare, _, version = rest.partition("@")
    registry = Registry(store)
    return [
        entry
        for entry in (registry.versions() if version else registry.standing())
        if entry.bot.name == bare
        and entry.bot.version.startswith(version.lower())
        and game in (None, entry.bot.game)
        and author in ("", entry.bot.author)
    ]


def _known(name: str, game: str | None, store: Store) -> list[LoadedBot | Registration]:
    bare, _, version = name.partition("@")
    named = [each for each in builtin_bots(game) if each.bot.name == bare]
    shipped = [each for each in named if each.bot.version.startswith(version)]
    # A built-in keeps its bare name whatever is registered later.
    return [*shipped] or [*registered(name, game, store)]


def _all_registered(game: str | None, store: Store) -> list[Found]:
    registry = Registry(store)
    if not (standing := registry.standing(game)):
        raise UnknownNameError(
            f"No bots are registered in {store}. Add one with `alea submit`, or name the bots."
        )
    lost = dict.fromkeys(registry.damaged(game))
    return [
        Found(ALL, [registered_bot(entry, store) for entry in standing if entry.bot not in lost]),
        *(Found(bot.label, [], damaged(bot, store.bots), is_left_out=True) for bot in lost),
    ]


def _by_name(name: str, game: str | None, store: Store) -> list[LoadedBot]:
    registry = Registry(store)
    matches = _known(name, game, store)
    if len(matches) > 1:
        raise ambiguous(name, [match.bot for match in matches])
    if matches:
        return [each if isinstance(each, LoadedBot) else registered_bot(each, store) for each in matches]
    if game and (others := _known(name, None, store)):
        raise BotLoadError(
            f"{name} plays {others[0].bot.game}, not {game}. `alea bots` lists the bots of each game."
        )
    if versions := [entry.bot for entry in registry.versions() if entry.bot.name == name.partition("@")[0]]:
        cause = "has no such version" if "@" in name else "has retired"
        listed = ", ".join(f"{bot.name}@{bot.short_version}" for bot in versions[-5:])
        raise UnknownNameError(f"{name.partition('@')[0]} {cause}. Name one of: {listed}.")
    if os.path.isfile(f"{name}.py"):  # noqa: PTH113  (it never raises)
        raise UnknownNameError(f"Unknown bot {name!r}. For the file of that name, write {name}.py.")
    known: list[LoadedBot | Registration] = [*builtin_bots(game), *registry.standing(game)]
    raise unknown("bot", name, {each.bot.name for each in known})


def ambiguous(name: str, bots: Sequence[BotVersion]) -> AleaError:
    if len({bot.game for bot in bots}) > 1:
        return InvalidOptionError(
            f"There is a bot {name!r} for several games. Choose one with ", Option("game"), "."
        )
    full = ", ".join(f"{bot.author}/{bot.name}@{bot.short_version}".lstrip("/") for bot in bots[:5])
    return InvalidOptionError(f"{name!r} could mean several bots. Name one of: {full}.")
