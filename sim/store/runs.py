"""The folder of a run."""

import contextlib
import io
import itertools
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Self

import polars as pl
from pydantic import BaseModel

from sim.errors import InvalidOptionError, NameTakenError, Option, UnknownNameError, unknown
from sim.store import Store, files, locks
from sim.store.bot_files import read_version
from sim.store.manifest import RUN_FORMAT, BotVersion, Manifest
from sim.store.shards import ShardName, checksum

SERVICE_PREFIX = "service."  # of the many runs that ladders and contests rest on, which lists leave out
MANIFEST, SUMMARY, _LEDGER = "manifest.json", "summary.zip", "ledger.json"
_RUN_NAME = re.compile(r"\w([\w .,=+@-]{0,78}[\w+-])?")

Revision = tuple[int | None, ...]


class Ledger(BaseModel):
    shards: dict[str, int] = {}  # those that the summary counts, each with its file's time of change
    play_seconds: float = 0.0


class Checkpoint(NamedTuple):
    ledger: Ledger
    tables: Mapping[str, pl.DataFrame]


def run_names(store: Store) -> list[str]:
    """Also those that have lost their manifest, so that they are named rather than passed over."""
    return files.folders_with(store.runs, MANIFEST, SUMMARY, "shards", "bots")


def manifest_changed_at(store: Store, name: str) -> int | None:
    return _changed_at(store.run_path(name) / MANIFEST)


def spare_manifest(store: Store, name: str) -> Manifest | None:
    """The copy in the run's summary."""
    with contextlib.suppress(KeyError, ValueError):
        return Manifest.model_validate_json(_summary_members(store.run_path(name))[MANIFEST])
    return None


def put_back_manifest(store: Store, name: str, manifest: Manifest) -> None:
    folder = store.run_path(name)
    with locks.holding(folder, locks.GLANCE_SECONDS):
        files.set_aside(folder / MANIFEST)
        files.write_whole(folder / MANIFEST, _as_stored(manifest))


def _as_stored(manifest: Manifest) -> bytes:
    return manifest.model_dump_json(indent=1).encode()


def _summary_members(folder: Path) -> dict[str, bytes]:
    """None of them if it is missing or damaged."""
    try:
        with zipfile.ZipFile(io.BytesIO(files.read_whole(folder / SUMMARY))) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return {}


def listed_run_names(store: Store) -> list[str]:
    return [name for name in run_names(store) if not name.startswith(SERVICE_PREFIX)]


def check_run_name(name: str) -> None:
    if not _RUN_NAME.fullmatch(name) or len(name.encode()) > 200:
        fix = "Use up to 80 letters, digits, spaces, dots and dashes, and no path."
        raise InvalidOptionError(f"{name!r} cannot be the name of a run. {fix}")


def check_new_run_name(store: Store, name: str) -> None:
    check_run_name(name)
    if name.lower().startswith(SERVICE_PREFIX):
        reserved = f"Names that start with {SERVICE_PREFIX!r} are reserved for the service."
        raise InvalidOptionError(f"{reserved} Choose another ", Option("name"), ".")
    if store.has_sweep(name):
        raise name_taken("sweep", name, store)
    if store.has_run(name):
        raise name_taken("run", name, store)


def free_run_name(store: Store, wanted: str, is_own: Callable[[str], bool] = lambda name: False) -> str:
    """`wanted`, else `wanted-2` and so on. A run that `is_own` does not make its name a taken one."""
    names = itertools.chain([wanted], (f"{wanted}-{nth}" for nth in itertools.count(2)))
    return next(
        name for name in names if not store.has_sweep(name) and (not store.has_run(name) or is_own(name))
    )


def name_taken(kind: str, name: str, store: Store, other_way: str = ", or resume it") -> NameTakenError:
    return NameTakenError(
        f"A {kind} named {name!r} is already in {store}. Choose another ", Option("name"), f"{other_way}."
    )


def copies_to_keep(bots: Mapping[str, Mapping[str, bytes]], decks: Mapping[str, bytes]) -> dict[str, bytes]:
    """By their paths in the folder of a run or a sweep. `bots` has the files of each version."""
    copies = {f"decks/{name}": data for name, data in decks.items()}
    for version, own in bots.items():
        copies |= {f"bots/{version}/{name}": data for name, data in own.items()}
    return copies


class StoredFolder:
    """Of a run or a sweep."""

    def __init__(self, store: Store, name: str, path: Path) -> None:
        self.store, self.name, self.path = store, name, path

    def bot_path(self, bot: BotVersion) -> Path:
        return self.path / "bots" / bot.version

    def bot_files(self, bot: BotVersion) -> dict[str, bytes]:
        """Empty if they are damaged, both here and among the registered bots."""
        return read_version(self.bot_path(bot)) or read_version(self.store.bots / bot.version)

    def remove(self) -> None:
        files.remove_folder(self.path)


class RunFolder(StoredFolder):
    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store, name, store.run_path(name))
        self.manifest = self._read_manifest()

    @classmethod
    def open(cls, store: Store, name: str) -> Self:
        check_run_name(name)
        names = run_names(store)
        if not names:
            raise UnknownNameError(
                f"There are no runs in {store}. Make one with `alea run`, or give ", Option("results"), "."
            )
        if name not in names:
            raise unknown("run", name, names)
        return cls(store, name)

    @classmethod
    def create(
        cls, store: Store, name: str | None, manifest: Manifest, copies: Mapping[str, bytes | Path]
    ) -> Self:
        """Without a name, it is named after its game and the time."""
        content = {MANIFEST: _as_stored(manifest), **copies}
        stem = name or f"{manifest.game}-{manifest.created.astimezone():%Y%m%d-%H%M%S}"
        check_run_name(stem)
        for attempt in itertools.count(1):
            path = store.run_path(stem if attempt == 1 else f"{stem}-{attempt}")
            if files.write_folder(path, content):
                break
            if name:
                raise name_taken("run", name, store)
        return cls(store, path.name)

    def _read_manifest(self) -> Manifest:
        return files.read_record(self.path / MANIFEST, Manifest, f"The run {self.name!r}", RUN_FORMAT)

    def replace_manifest(self, manifest: Manifest) -> None:
        files.write_whole(self.path / MANIFEST, _as_stored(manifest))
        self.manifest = manifest

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the run."""
        with locks.holding(self.path, locks.GLANCE_SECONDS):
            with files.writing_to(self.path):
                (self.path / "shards").mkdir(exist_ok=True)
                for folder in (self.path, self.path / "shards"):
                    files.remove_unfinished(folder)
            self.manifest = self._read_manifest()
            yield

    def is_being_played(self) -> bool:
        return locks.is_held(self.path / locks.LOCK)

    def shard_path(self, shard: ShardName) -> Path:
        return self.path / "shards" / str(shard)

    def shards_on_disk(self) -> list[ShardName]:
        return sorted(filter(None, (ShardName.parse(path.name) for path in self.path.glob("shards/*"))))

    def changed_at(self, shard: ShardName) -> int | None:
        return _changed_at(self.shard_path(shard))

    def read_shard(self, shard: ShardName) -> bytes | None:
        """None where it is missing or damaged."""
        try:
            content = self.shard_path(shard).read_bytes()
        except OSError:
            return None
        return content if checksum(content) == shard.checksum else None

    def write_shard(self, start: int, stop: int, content: bytes) -> ShardName:
        shard = ShardName(start, stop, checksum(content))
        files.write_whole(self.shard_path(shard), content)
        return shard

    def remove_shard(self, shard: ShardName) -> None:
        with files.writing_to(self.shard_path(shard)):
            files.when_not_busy(lambda: self.shard_path(shard).unlink(missing_ok=True))

    def read_checkpoint(self) -> Checkpoint | None:
        """None where there is none, or it is damaged: the shards hold all that it did."""
        members = _summary_members(self.path)
        members.pop(MANIFEST, None)
        try:
            ledger = Ledger.model_validate_json(members.pop(_LEDGER))
        except (KeyError, ValueError):
            return None
        return Checkpoint(ledger, {Path(name).stem: pl.read_parquet(data) for name, data in members.items()})

    def write_checkpoint(self, checkpoint: Checkpoint) -> None:
        with files.whole_file(self.path / SUMMARY) as path, zipfile.ZipFile(path, "w") as archive:
            archive.writestr(_LEDGER, checkpoint.ledger.model_dump_json(), zipfile.ZIP_DEFLATED)
            archive.writestr(MANIFEST, _as_stored(self.manifest), zipfile.ZIP_DEFLATED)
            for name, table in checkpoint.tables.items():
                content = io.BytesIO()
                table.write_parquet(content, statistics=False)
                archive.writestr(f"{name}.parquet", content.getvalue())

    def revision(self) -> Revision:
        """Changes when the run does, or starts or stops being played; for caches."""
        is_played = self.is_being_played()
        # A shard that was just played counts only once the summary has it.
        shards = [] if is_played else [self.shard_path(shard) for shard in self.shards_on_disk()]
        return is_played, *map(_changed_at, [self.path / MANIFEST, self.path / SUMMARY, *shards])


def _changed_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
