"""The registered bots. A version is its content's hash and never changes."""

import contextlib
import json
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path

import filelock
from pydantic import BaseModel, Field

from sim.errors import StoreError
from sim.games import game_names
from sim.store import Store, files
from sim.store.bot_files import is_intact, read_version
from sim.store.manifest import BotVersion, now


class Registration(BaseModel):
    bot: BotVersion
    submitted: datetime = Field(default_factory=now)
    retired: bool = False

    @property
    def identity(self) -> tuple[str, str, str]:
        """What the versions of one bot share. A name belongs to its author."""
        return self.bot.game, self.bot.author, self.bot.name


class _Index(BaseModel):
    format: int = files.FORMAT
    versions: list[Registration] = []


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

    @contextlib.contextmanager
    def _changing(self) -> Iterator[_Index]:
        with files.writing_to(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self._folder / "lock"):
                yield self._read()

    def _read(self) -> _Index:
        path = self.store.bot_index
        try:
            content = json.loads(files.read_whole(path))
            files.check_format(content.get("format"), f"The list of bots in {self.store}")
            return _Index.model_validate(content)
        except (FileNotFoundError, NotADirectoryError):
            return _Index()
        except (OSError, ValueError, AttributeError):
            raise StoreError(f"{path} is damaged or unreadable. Restore it from a backup.") from None

    def _write(self, index: _Index) -> None:
        files.write_whole(self.store.bot_index, index.model_dump_json(indent=1).encode())
