"""The doctor's checks of the list of registered bots, and of every copy of a bot's files."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sim.errors import AleaError
from sim.phrases import counted, listed
from sim.players.loaded import builtin_bots
from sim.service.db import submissions
from sim.service.upkeep.problems import Problem
from sim.store import Store, files
from sim.store.bot_files import is_intact, read_version
from sim.store.manifest import BotVersion, Manifest
from sim.store.registry import Registration, Registry, version_folders, write_version
from sim.store.runs import RunFolder, StoredFolder, run_names
from sim.store.sweeps import SweepFolder, sweep_names

_EVERY_RECEIPT = -1


def index(store: Store) -> Iterator[Problem]:
    """The receipts and the copy are read first, because they are written after the list."""
    registry, path = Registry(store), store.bot_index
    received, spare = _received(store), registry.spare_versions()
    recalled = [*received, *(spare or ())]
    try:
        keys = {entry.key for entry in registry.versions()}
    except files.DamagedError:
        remedy = "It was rebuilt from its copy."
        if spare is None:
            keys = {entry.key for entry in received}
            recalled += [entry for entry in _played(store) if entry.key not in keys]
            remedy = (
                "It was rebuilt from the receipts and the runs. They do not say which bots had retired, "
                "so look through `alea bots`."
            )
        message = f"{path} is {files.missing_or_damaged(path)}."
        yield Problem("index", path, message, partial(registry.recall, recalled, spare or ()), remedy)
    else:
        if lacking := {entry.key for entry in recalled} - keys:
            message = f"{path} lacks {counted(len(lacking), 'registered version')}."
            yield Problem("index", path, message, partial(registry.recall, recalled), "It is complete again.")
    explained = {entry.bot.version for entry in recalled}
    with contextlib.suppress(files.DamagedError):
        for folder in (each for each in registry.unlisted_folders() if each.name not in explained):
            fix = "Register it again with `alea submit FILE --author NAME`, or move the folder away."
            yield Problem("index", folder, f"Nothing in the store says whose bot is in {folder}. {fix}")


def _received(store: Store) -> list[Registration]:
    with contextlib.suppress(AleaError):
        receipts = submissions.latest(store, None, _EVERY_RECEIPT)
        return [Registration(bot=r.bot, submitted=r.received) for r in receipts if r.bot and r.is_accepted]
    return []


def _played(store: Store) -> list[Registration]:
    """A run that was copied from another store has bots that were never registered here."""
    here = {folder.name for folder in version_folders(store)}
    first: dict[BotVersion, Registration] = {}
    for manifest in sorted((manifest for _, manifest in _stored(store)), key=lambda each: each.created):
        for bot in manifest.bots:
            if bot.author and bot.version in here and bot not in first:
                first[bot] = Registration(bot=bot, submitted=manifest.created)
    return list(first.values())


def _stored(store: Store) -> Iterator[tuple[StoredFolder, Manifest]]:
    for name in run_names(store):
        with contextlib.suppress(AleaError):
            yield (run := RunFolder(store, name)), run.manifest
    for name in sweep_names(store):
        with contextlib.suppress(AleaError):
            sweep = SweepFolder(store, name)
            yield from ((sweep, variant.manifest) for variant in sweep.record.variants)


def copies(store: Store) -> Iterator[Problem]:
    """A version is the hash of its files, so any intact copy can stand in for the others."""
    bots: dict[str, BotVersion] = {}
    places: dict[
        str, dict[Path, Path]
    ] = {}  # of each version: its copies, each with the folder that needs it

    def expect(bot: BotVersion, copy: Path, holder: Path) -> None:
        bots.setdefault(bot.version, bot)
        places.setdefault(bot.version, {})[copy] = holder

    with contextlib.suppress(AleaError):
        for entry in Registry(store).versions():
            expect(entry.bot, store.bots / entry.bot.version, store.root)
    for folder, manifest in _stored(store):
        for bot in manifest.bots:
            expect(bot, folder.bot_path(bot), folder.path)
    shipped = {each.bot.version: each.bundle.files for each in builtin_bots(None)}
    for version, held in places.items():
        damaged = [copy for copy, holder in held.items() if not is_intact(copy) and holder.exists()]
        if not damaged:
            continue
        bot, where = bots[version], listed([str(copy) for copy in damaged], most=1)
        message = f"The files of {bot.label}@{bot.short_version} were changed or deleted in {where}."
        if content := shipped.get(version) or next(filter(None, map(read_version, held)), None):
            mend = partial(_write_copies, {copy: held[copy] for copy in damaged}, content)
            yield Problem("bot", damaged[0], message, mend, "They were put back from an intact copy.")
        else:
            fix = "Submit the same files again, or restore that folder from a backup."
            yield Problem("bot", damaged[0], f"{message} The store has no intact copy. {fix}")


def _write_copies(holders: dict[Path, Path], content: dict[str, bytes]) -> None:
    for copy, holder in holders.items():
        if holder.exists():
            write_version(copy, content)
