"""Puts a bot among the registered ones without the check, which a faulty one would fail."""

from sim.players.bundle import Bundle
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registry
from tests.support.bot_files import bot_source


def register_unchecked(store, author, name, *parts, game="chip-trick", description=""):
    """Of a plain bot as `bot_source` writes it."""
    bundle = Bundle({f"{name}.py": bot_source(name, *parts, game=game).encode()}, f"{name}.py")
    facts = {"game": game, "name": name, "author": author, "description": description}
    bot = BotVersion(**facts, version=bundle.content_hash, form="plain", entry=bundle.entry)
    Registry(Store(store)).add(bot, bundle.files)
