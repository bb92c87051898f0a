"""A version of a bot together with its files: a built-in one, or one from the store."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sim.errors import (
    BotLoadError,
    StoreError,
    UnknownNameError,
)
from sim.games import game_names, get_game
from sim.parameters import Parameters, Value, changed_values, suffix
from sim.players.bot_function import BotFunction, LoadFailure
from sim.players.builtin import builtins
from sim.players.bundle import Bundle
from sim.players.discovery import discover
from sim.players.limits import Limits
from sim.store import Store
from sim.store.bot_files import VALUES
from sim.store.manifest import BotVersion
from sim.store.registry import Registration, Registry


class LoadedBot(NamedTuple):
    bot: BotVersion
    bundle: Bundle
    source: str = ""  # the name of the file or folder that it was read from

    def declared_parameters(self) -> Parameters:
        """This imports a user's bot once more, in a process of its own."""
        if self.bot.builtin:
            return builtins(get_game(self.bot.game))[self.bot.name].bot_function.parameters
        (found,) = discover([self.bundle.with_values({})], Limits())
        if isinstance(found, LoadFailure):
            raise BotLoadError(f"{self.bot.label} does not load: {found.message}")
        return next((each.parameters for each in found if each.name == self.bot.name), {})

    def with_values(self, parameters: Parameters, values: Mapping[str, Value]) -> "LoadedBot":
        """On top of those that it has. Other values make another version."""
        changed = changed_values(self.bot.name, parameters, {**self.bundle.values, **values})
        bundle = self.bundle.with_values(changed)
        update = {
            "version": bundle.content_hash,
            "params": changed,
            "builtin": self.bot.builtin and not changed,
        }
        return self._replace(bot=self.bot.model_copy(update=update), bundle=bundle)


def loaded_bot_of(bot_function: BotFunction, bundle: Bundle, source: str = "") -> LoadedBot:
    bot = BotVersion(
        game=bot_function.game,
        name=bot_function.name,
        version=bot_function.content_hash,
        form=bot_function.form,
        entry=bundle.entry,
        description=bot_function.description,
        builtin=bot_function.builtin,
    )
    return LoadedBot(bot, bundle, source)


def builtin_bots(game: str | None) -> list[LoadedBot]:
    """Of one game, or of all."""
    games = map(get_game, [game] if game else game_names())
    return [loaded_bot_of(each.bot_function, each.bundle) for one in games for each in builtins(one).values()]


def builtin_bot(game: str, name: str) -> LoadedBot:
    if not (found := builtins(get_game(game)).get(name)):
        raise UnknownNameError(f"This Alea has no built-in bot {name} for {game}. Choose another.")
    return loaded_bot_of(found.bot_function, found.bundle)


def stored_bot(bot: BotVersion, files: dict[str, bytes], where: Path) -> LoadedBot:
    """`files` are as the store gives them: empty if they are damaged."""
    if not files:
        raise damaged(bot, where)
    # The same content may have been stored first under another file name.
    code = [name for name in files if name != VALUES]
    return LoadedBot(bot, Bundle(files, code[0] if len(code) == 1 else bot.entry))


def damaged(bot: BotVersion, where: Path) -> StoreError:
    return StoreError(
        f"The copy of {bot.label}@{bot.short_version} in {where} was changed or deleted. "
        "Run `alea doctor`, submit the same files again, or restore it from a backup."
    )


def labels_of(bots: Sequence[BotVersion]) -> list[str]:
    """Each bot's name and values, with as much more as tells it from the others."""
    forms: list[Callable[[BotVersion], str]] = [
        lambda bot: f"{bot.name}@{bot.short_version}",
        lambda bot: (
            f"{bot.author}/{bot.name}@{bot.short_version}" if bot.author else f"{bot.name}@{bot.version[:16]}"
        ),
    ]
    labels = [bot.name + suffix(bot.params) for bot in bots]
    for longer in forms:
        uses = Counter(labels)
        labels = [
            longer(bot) + suffix(bot.params) if uses[label] > 1 else label
            for bot, label in zip(bots, labels, strict=True)
        ]
    return labels


def registered_bot(entry: Registration, store: Store) -> LoadedBot:
    return stored_bot(entry.bot, Registry(store).files(entry.bot), store.bots)
