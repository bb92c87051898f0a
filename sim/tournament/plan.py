"""Turns a request into a plan: a manifest, and the files of its bots."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from sim.engine.game import Game
from sim.engine.options import GameOptions
from sim.errors import InvalidOptionError, Option, StoreError
from sim.games import get_game, stored_game
from sim.parameters import suffix
from sim.players.bot_function import BotFunction
from sim.players.builtin import builtins, is_quick_builtin
from sim.players.bundle import Bundle
from sim.players.loaded import LoadedBot, builtin_bots, labels_of
from sim.players.naming import hidden_by_builtins, left_out_of_all, resolve, resolve_each
from sim.store import Store
from sim.store.manifest import BotVersion, Manifest, Note, ScheduleSpec
from sim.store.runs import copies_to_keep
from sim.tournament.requests import PlayRequest, RunRequest
from sim.tournament.schedule import make_schedule

MOST_BOTS = 1000
# Tallying a game costs a few times what quick bots take to play it, and next to nothing beside slow ones.
_TALLIED_IF_QUICK, _TALLIED_IF_SLOW = 2**14, 2**20
_SLOW_BOTS_SHARE = 20


class Plan(NamedTuple):
    manifest: Manifest
    bundles: dict[str, Bundle]  # by version

    def with_changes(self, **changes: Any) -> "Plan":
        return self._replace(manifest=self.manifest.model_copy(update=changes))

    def copies(self) -> dict[str, bytes]:
        """What the run keeps, so that later edits and upgrades cannot change it."""
        bots = {version: bundle.files for version, bundle in self.bundles.items()}
        return copies_to_keep(bots, playable(self.manifest)[1].files())


def plan_run(request: RunRequest, store: Store) -> Plan:
    game = get_game(request.game)
    options = game.options.parse(request.rules)
    if request.players is not None:
        options.record(request.players)  # refused before any bot is loaded
    loaded_bots, notes = load_bots(game, request, store)
    return plan_for(game, options, loaded_bots, request, notes)


def load_bots(game: Game, request: RunRequest, store: Store) -> tuple[list[LoadedBot], list[str]]:
    """With notes on how their names were understood."""
    if request.bots is not None:
        loaded_bots = (resolve_each if request.fixed_seats else resolve)(request.bots, game.name, store)
        notes = hidden_by_builtins(loaded_bots, store) + left_out_of_all(request.bots, game.name, store)
        return loaded_bots, notes
    if request.fixed_seats:
        fix = ". List the bot for each seat, in order."
        raise InvalidOptionError(Option("fixed_seats"), " needs ", Option("bots"), fix)
    return default_field(game), []


def plan_for(
    game: Game,
    options: GameOptions,
    loaded_bots: Sequence[LoadedBot],
    request: PlayRequest,
    notes: Sequence[str] = (),
    challenger: int | None = None,
    mixed: bool = False,
) -> Plan:
    """With the request's rules and bots already read. A bot that is listed twice is one bot.

    The `challenger`, a place in the list, plays every game. `mixed` draws a large field's tables by lot.
    """
    games, players = request.games, request.players
    identities = [(each.bot.name, each.bot.version, each.bot.author) for each in loaded_bots]
    distinct = dict(zip(identities, loaded_bots, strict=True))
    if len(distinct) > MOST_BOTS:
        raise InvalidOptionError(
            f"{len(distinct):,} bots are too many for a run. Name at most {MOST_BOTS:,}."
        )
    spec = ScheduleSpec(kind="mixed" if mixed else "balanced")
    if isinstance(request, RunRequest) and request.fixed_seats:
        if players not in (None, len(loaded_bots)):
            seats, size = f" seats {len(loaded_bots)} bots, but ", Option("players")
            raise InvalidOptionError(Option("fixed_seats"), seats, size, f" is {players}. Remove ", size, ".")
        players = len(loaded_bots)
        spec = ScheduleSpec(kind="fixed", seating=tuple(map(list(distinct).index, identities)))
    players = game.default_players if players is None else players
    options.record(players)
    if challenger is not None:
        own = list(distinct).index(identities[challenger])
        spec = ScheduleSpec(kind="gauntlet", seating=(own,), lap=games // players)
    bots = tuple(each.bot for each in distinct.values())
    labels, seed = labels_of(bots), seed_or_random(request.seed)
    sources = {identity: list[str]() for identity in distinct}
    for identity, each in zip(identities, loaded_bots, strict=True):
        if each.source not in ("", *sources[identity]):
            sources[identity].append(each.source)
    origins = [
        _origin(label, names)
        for label, bot, names in zip(labels, bots, sources.values(), strict=True)
        if len(names) > 1 or (names and label != bot.name + suffix(bot.params))
    ]
    schedule = make_schedule(spec, len(bots), players, seed)
    deals = schedule.deals_for(games)
    manifest = Manifest(
        game=game.name,
        rules_version=game.version,
        options=options.model_dump(mode="json"),
        rules=options.shown(),
        changed_rules=options.changed(),
        notes=(*(Note(text=text) for text in (*options.caveats(), *notes)), *origins),
        players=players,
        seed=seed,
        bots=bots,
        labels=tuple(labels),
        schedule=spec,
        deals=deals,
        games=schedule.first_game(deals),
        move_time=request.move_time,
        mean_time=request.mean_time,
        watched_deals=_TALLIED_IF_QUICK if all(map(_is_quick, bots)) else _TALLIED_IF_SLOW,
    )
    return Plan(manifest, {each.bot.version: each.bundle for each in distinct.values()})


def _origin(label: str, files: Sequence[str]) -> Note:
    """The files may lie anywhere on this machine, so visitors do not see it."""
    alike = ", which are alike" if len(files) > 1 else ""
    return Note(text=f"{label} was read from {' and '.join(files)}{alike}.", audience="organiser")


def default_field(game: Game) -> list[LoadedBot]:
    """The built-ins, without those that search: they would make a run a hundred times as long."""
    return [each for each in builtin_bots(game.name) if _is_quick(each.bot)]


def _is_quick(bot: BotVersion) -> bool:
    return is_quick_builtin(get_game(bot.game), bot.name) if bot.builtin else bot.form == "compiled"


def games_of_retrial(game: Game, bot: str, games: int) -> int:
    """A second bot that searches takes a hundred times as long as the coach, so it plays fewer `games`."""
    is_slow = bot == game.second_opinion and not is_quick_builtin(game, bot)
    return -(-games // _SLOW_BOTS_SHARE) if is_slow else games


def seed_or_random(seed: str | None) -> str:
    return secrets.token_hex(16) if seed is None else seed


def playable(manifest: Manifest) -> tuple[Game, GameOptions]:
    """The game and options of a manifest, if this Alea would play the same games."""
    game = stored_game(manifest.game)
    if game.version != manifest.rules_version:
        raise StoreError(
            f"This run has version {manifest.rules_version} of the rules of {game.name}, and this Alea has "
            f"version {game.version}. Its results still open; to play its games, use Alea {manifest.alea}."
        )
    return game, game.options.model_validate(manifest.options)


def has_users_bots(manifest: Manifest) -> bool:
    return not all(bot_function.builtin for bot_function in bot_functions_of(manifest))


def bot_functions_of(manifest: Manifest) -> list[BotFunction]:
    """A built-in that has changed since plays from the run's copy, confined like anyone's bot."""
    present = builtins(get_game(manifest.game))
    shipped = {(name, each.bot_function.content_hash) for name, each in present.items()}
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
