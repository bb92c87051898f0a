"""Checks what a user asks for, and turns it into a manifest."""

import math
import os
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

from sim.engine.game import Game
from sim.engine.options import GameOptions
from sim.errors import InvalidOptionError, Option
from sim.games import get_game, stored_game
from sim.players.bot_function import BotFunction
from sim.players.builtin import builtins
from sim.players.bundle import Bundle
from sim.players.naming import (
    BotName,
    LoadedBot,
    builtin_bots,
    hidden_by_builtins,
    labels_of,
    resolve,
    resolve_each,
)
from sim.store import Store
from sim.store.manifest import BotVersion, Manifest, ScheduleSpec
from sim.tournament.schedule import make_schedule

DEFAULT_GAMES = 100_000
MOST_GAMES = 10**11
MOST_BOTS = 1000
# Tallying a game costs a few times what quick bots take to play it, and next to nothing beside slow ones.
_WATCHED_IF_QUICK, _WATCHED_IF_SLOW = 2**14, 2**20
_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}


class Plan(NamedTuple):
    manifest: Manifest
    bundles: dict[str, Bundle]  # by version

    def copies(self) -> dict[str, bytes]:
        """What the run keeps, so that later edits and upgrades cannot change it."""
        copies = {f"decks/{name}": data for name, data in playable(self.manifest)[1].files().items()}
        for version, bundle in self.bundles.items():
            copies |= {f"bots/{version}/{name}": data for name, data in bundle.files.items()}
        return copies


def parse_games(games: int | float | str, flag: str = "--games") -> int:
    """As 1000000, 1_000_000, 1,000,000, 1e6 or 1M."""
    text = str(games).strip().lower()
    if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
        text = text.replace(",", "")
    number = text.rstrip("kmbg")
    try:
        count = Decimal(number) * _SUFFIXES[text[len(number) :]]
        if 1 <= count <= MOST_GAMES and count == int(count):
            return int(count)
    except (InvalidOperation, ArithmeticError, KeyError):
        pass
    raise InvalidOptionError(
        f"{flag} cannot be {str(games)[:40]!r}. Give a whole number from 1 to 100B, such as 50000 or 1M."
    )


def plan_run(
    game: str,
    bots: BotName | Iterable[BotName] | None,
    store: Store,
    *,
    games: int | float | str = DEFAULT_GAMES,
    players: int | None = None,
    seed: int | str | None = None,
    rules: Mapping[str, Any] | None = None,
    fixed_seats: bool = False,
    move_time: float = 1.0,
    mean_time: float | None = None,
) -> Plan:
    """Without `bots`, the built-in ones play."""
    chosen = get_game(str(game))
    count, options = parse_games(games), chosen.options.parse(rules or {})
    if players is not None:
        options.record(players)
    if bots is None and fixed_seats:
        raise InvalidOptionError(
            Option("fixed_seats"), " needs ", Option("bots"), ": the bot for each seat, in order."
        )
    named = resolve_each if fixed_seats else resolve
    loaded_bots = default_field(chosen) if bots is None else named(bot_names(bots), chosen.name, store)
    return plan_for(
        chosen,
        options,
        loaded_bots,
        games=count,
        players=players,
        seed=seed,
        fixed_seats=fixed_seats,
        move_time=move_time,
        mean_time=mean_time,
        notes=() if bots is None else hidden_by_builtins(loaded_bots, store),
    )


def plan_for(
    game: Game,
    options: GameOptions,
    loaded_bots: Sequence[LoadedBot],
    *,
    games: int,
    players: int | None = None,
    seed: int | str | None = None,
    fixed_seats: bool = False,
    move_time: float = 1.0,
    mean_time: float | None = None,
    notes: Sequence[str] = (),
    challenger: int | None = None,
) -> Plan:
    """A bot that is listed twice is one bot. The `challenger`, a place in the list, plays every game."""
    for flag, seconds in (("--move-time", move_time), ("--mean-time", mean_time)):
        if seconds is not None and not 0 < seconds < math.inf:
            raise InvalidOptionError(f"{flag} cannot be {seconds:g}. Give a number of seconds above 0.")
    identities = [(each.bot.name, each.bot.version, each.bot.author) for each in loaded_bots]
    distinct = dict(zip(identities, loaded_bots, strict=True))
    if len(distinct) > MOST_BOTS:
        raise InvalidOptionError(
            f"{len(distinct):,} bots are too many for one run. Name at most {MOST_BOTS:,}."
        )
    spec = ScheduleSpec()
    if fixed_seats:
        if players not in (None, len(loaded_bots)):
            raise InvalidOptionError(
                Option("fixed_seats"),
                f" seats {len(loaded_bots)} bots, but ",
                Option("players"),
                f" is {players}. Drop ",
                Option("players"),
                ".",
            )
        players = len(loaded_bots)
        spec = ScheduleSpec(kind="fixed", seating=tuple(map(list(distinct).index, identities)))
    players = game.default_players if players is None else players
    options.record(players)
    if challenger is not None:
        own = list(distinct).index(identities[challenger])
        spec = ScheduleSpec(kind="gauntlet", seating=(own,), lap=games // players)
    bots = tuple(each.bot for each in distinct.values())
    labels, sources = labels_of(bots), {identity: list[str]() for identity in distinct}
    for identity, each in zip(identities, loaded_bots, strict=True):
        sources[identity] += [each.source] * (each.source not in ("", *sources[identity]))
    origins = [
        f"{label} was read from {' and '.join(names)}{', which are alike' * (len(names) > 1)}."
        for label, bot, names in zip(labels, bots, sources.values(), strict=True)
        if len(names) > 1 or (names and label != bot.name)
    ]
    seed = checked_seed(seed)
    schedule = make_schedule(spec, len(bots), players, seed)
    deals = schedule.deals_for(games)
    manifest = Manifest(
        game=game.name,
        rules_version=game.version,
        options=options.model_dump(mode="json"),
        rules=options.shown(),
        changed_rules=options.changed(),
        notes=(*options.caveats(), *notes, *origins),
        players=players,
        seed=seed,
        bots=bots,
        labels=tuple(labels),
        schedule=spec,
        deals=deals,
        games=schedule.first_game(deals),
        move_time=move_time,
        mean_time=mean_time,
        watched_deals=_WATCHED_IF_QUICK if all(map(_is_quick, bots)) else _WATCHED_IF_SLOW,
    )
    return Plan(manifest, {each.bot.version: each.bundle for each in distinct.values()})


def default_field(game: Game) -> list[LoadedBot]:
    """The built-ins, without those that search: they would make a run a hundred times as long."""
    return [each for each in builtin_bots(game.name) if _is_quick(each.bot)]


def _is_quick(bot: BotVersion) -> bool:
    return bot.entry in ("reference.py", "heuristics.py") if bot.builtin else bot.form == "compiled"


def checked_seed(seed: int | str | None) -> str:
    if seed is None:
        return secrets.token_hex(16)
    text = str(seed).strip()
    if not text or len(text) > 200 or not text.isprintable():
        raise InvalidOptionError(
            Option("seed"), " must be a number or a short line of text. Leave it out to draw one."
        )
    return text


def split_names(text: str) -> list[str]:
    """At its commas, unless the whole of it is a path."""
    return [text] if os.path.lexists(text) else [name.strip() for name in text.split(",") if name.strip()]


def bot_names(bots: BotName | Iterable[BotName]) -> list[BotName]:
    if isinstance(bots, str):
        names: list[BotName] = [*split_names(bots)]
    elif isinstance(bots, set | frozenset):  # its order would differ from launch to launch
        names = sorted(bots, key=lambda bot: getattr(bot, "__name__", str(bot)))
    else:
        names = list(bots) if isinstance(bots, Iterable) else [bots]
    for name in names:
        if not (isinstance(name, str | os.PathLike) or callable(name)):
            raise InvalidOptionError(f"{name!r} is not a bot. Give a name, a path or a @bot function.")
    if not names:
        raise InvalidOptionError(
            Option("bots"), " names no bot. List some, or leave it out for the built-in ones."
        )
    return names


def playable(manifest: Manifest) -> tuple[Game, GameOptions]:
    """The game and options of a manifest, if this Alea would play the same games."""
    game = stored_game(manifest.game)
    if game.version != manifest.rules_version:
        raise InvalidOptionError(
            f"This run has version {manifest.rules_version} of the rules of {game.name}, and this Alea has "
            f"version {game.version}. Its results still open; to play its games, use Alea {manifest.alea}."
        )
    return game, game.options.model_validate(manifest.options)


def bot_functions_of(manifest: Manifest) -> list[BotFunction]:
    """A built-in that has changed since plays from the run's copy, confined like anyone's bot."""
    shipped = {
        (name, each.bot_function.content_hash) for name, each in builtins(get_game(manifest.game)).items()
    }
    return [
        BotFunction(
            name=label,
            game=bot.game,
            form=bot.form,
            description=bot.description,
            content_hash=bot.version,
            function=bot.name,
            builtin=bot.builtin and (bot.name, bot.version) in shipped,
        )
        for bot, label in zip(manifest.bots, manifest.labels, strict=True)
    ]
