"""The registered bots. A version is its content's hash and never changes."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

import filelock
from pydantic import BaseModel, Field

from sim.games import game_names
from sim.store import Store, files, locks
from sim.store.bot_files import is_intact, read_version
from sim.store.manifest import BotVersion, now

FORMAT = 2  # in format 1, no bot has `params` or is a class


class Registration(BaseModel):
    bot: BotVersion
    submitted: datetime = Field(default_factory=now)
    retired: bool = False

    @property
    def identity(self) -> tuple[str, str, str]:
        """What the versions of one bot share. A name belongs to its author."""
        return self.bot.game, self.bot.author, self.bot.name

    @property
    def key(self) -> tuple[str, ...]:
        return *self.identity, self.bot.version


class _Index(BaseModel):
    format: int = FORMAT
    versions: list[Registration] = []


def version_folders(store: Store) -> list[Path]:
    return sorted(store.bots.glob("[0-9a-f]" * 64))


def write_version(folder: Path, content: Mapping[str, bytes]) -> None:
    """Unless it is there and intact. A damaged copy is set aside."""
    if not is_intact(folder):
        files.set_aside(folder)
        files.write_folder(folder, content)


class Registry:
    def __init__(self, store: Store) -> None:
        self.store, self._folder = store, store.bots

    def versions(self) -> list[Registration]:
        """Oldest first."""
        return self._read().versions

    def standing(self, game: str | None = None) -> list[Registration]:
        """The latest version of each bot that has not retired: of that game, or of all that are present."""
        latest, games = {entry.identity: entry for entry in self.versions()}, [game] if game else game_names()
        return [entry for entry in latest.values() if not entry.retired and entry.bot.game in games]

    def files(self, bot: BotVersion) -> dict[str, bytes]:
        """Empty if they are damaged."""
        return read_version(self._folder / bot.version)

    def is_intact(self, bot: BotVersion) -> bool:
        """Whether its files are as they were submitted. It is cheap enough to ask often."""
        return is_intact(self._folder / bot.version)

    def damaged(self, game: str | None = None) -> list[BotVersion]:
        """Among the standing versions."""
        return [entry.bot for entry in self.standing(game) if not self.is_intact(entry.bot)]

    def mend(self, bot: BotVersion, content: Mapping[str, bytes]) -> None:
        """If the files of this version are damaged, put `content` in their place."""
        if not self.is_intact(bot):
            with self._changing():
                write_version(self._folder / bot.version, content)

    def add(self, bot: BotVersion, content: Mapping[str, bytes]) -> tuple[Registration, bool]:
        """Make `bot` the standing version, and say whether that changed anything.

        Content that was submitted before gets no second version: its first one stands again.
        """
        entry = Registration(bot=bot)
        with self._changing() as index:
            own = [earlier for earlier in index.versions if earlier.identity == entry.identity]
            entry = next((earlier for earlier in own if earlier.bot.version == bot.version), entry)
            write_version(self._folder / bot.version, content)
            if own and entry is own[-1] and not entry.retired:
                return entry, False
            entry.retired = False
            index.versions = [*(other for other in index.versions if other is not entry), entry]
            self._write(index)
        return entry, True

    def retire(self, identity: tuple[str, str, str]) -> None:
        """Its versions stay, and can still be named one by one."""
        with self._changing() as index:
            for entry in index.versions:
                entry.retired |= entry.identity == identity
            self._write(index)

    def spare_versions(self) -> list[Registration] | None:
        """From the copy of the list. None if that is missing or damaged too."""
        with contextlib.suppress(files.DamagedError):
            return self._read_file(self.store.spare_bot_index).versions
        return None

    def recall(self, entries: Iterable[Registration], spare: Sequence[Registration] = ()) -> None:
        """List those of `entries` that the list lacks. If it is damaged, `spare` first takes its place."""
        with self._locked():
            try:
                kept = self._read().versions
            except files.DamagedError:
                files.set_aside(self.store.bot_index)
                kept = list(spare)
            known, latest = {entry.key for entry in kept}, {entry.identity: entry for entry in kept}
            by_time = sorted(entries, key=lambda entry: entry.submitted)
            lacking = {entry.key: entry for entry in by_time if entry.key not in known}.values()
            earlier: list[Registration] = []
            later: list[Registration] = []
            for entry in sorted(lacking, key=lambda entry: entry.submitted):
                current = latest.get(entry.identity)
                (earlier if current and current.submitted > entry.submitted else later).append(entry)
            self._write(_Index(versions=[*earlier, *kept, *later]))

    def unlisted_folders(self) -> list[Path]:
        folders = version_folders(self.store)
        if locks.is_held(self._folder / locks.LOCK):  # a version's folder is written before it is listed
            return []
        listed = {entry.bot.version for entry in self.versions()}
        return [folder for folder in folders if folder.name not in listed]

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        with files.writing_to(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self._folder / locks.LOCK):
                yield

    @contextlib.contextmanager
    def _changing(self) -> Iterator[_Index]:
        with self._locked():
            index = self._read()
            if not self.store.bot_index.exists():
                self._write(index)  # before any version, so that versions without a list are always damage
            yield index

    def _read(self) -> _Index:
        store = self.store
        with contextlib.suppress(files.DamagedError):
            return self._read_file(store.bot_index)
        if any(map(os.path.lexists, (store.bot_index, store.spare_bot_index))) or version_folders(store):
            return self._read_file(store.bot_index)  # it raises, unless the first bot has just come
        return _Index()

    def _read_file(self, path: Path) -> _Index:
        return files.read_record(path, _Index, f"The list of bots in {self.store}", FORMAT)

    def _write(self, index: _Index) -> None:
        content = index.model_copy(update={"format": FORMAT}).model_dump_json(indent=1).encode()
        for path in (self.store.bot_index, self.store.spare_bot_index):
            files.write_whole(path, content)
