"""The folder of a sweep, which ties the runs of its variants together. docs/formats.md describes it."""

import contextlib
import itertools
import json
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from sim.errors import AleaError, InvalidOptionError, Option, StoreError, UnknownNameError
from sim.store import Store, files, locks
from sim.store.manifest import RUN_FORMAT, Manifest, Stored, now
from sim.store.runs import Revision, RunFolder, StoredFolder, check_run_name, name_taken, run_names
from sim.store.shards import checksum

_RECORD = "sweep.json"


class Variant(Stored):
    label: str
    values: dict[str, Any]  # of what is varied
    manifest: Manifest  # from which its run is made when its turn comes


class SweepRecord(Stored):
    format: int = RUN_FORMAT
    created: datetime = Field(default_factory=now)
    variants: tuple[Variant, ...] = Field(min_length=2)


class Comparison(Stored):
    """One variant's sums over deals, with their products with those of the first or another earlier one."""

    format: int = files.FORMAT
    digest: str
    first_digest: str
    sums: list[tuple[str, int, tuple[int, ...]]]

    def checksum(self) -> str:
        return checksum(json.dumps(self.sums).encode())


def sweep_names(store: Store) -> list[str]:
    return files.folders_with(store.sweeps, _RECORD, "bots")


def is_sweep(store: Store, name: str) -> bool:
    """A run of the same name comes first."""
    return name in sweep_names(store) and name not in run_names(store)


def check_new_sweep_name(store: Store, name: str, variants: int) -> None:
    check_run_name(name)
    try:
        check_run_name(_run_name(name, variants - 1))
    except AleaError:
        too_long = f"{name!r} is too long, because each variant adds its number to it."
        raise InvalidOptionError(f"{too_long} Shorten ", Option("name"), ".") from None
    if store.has_sweep(name):
        raise name_taken("sweep", name, store)
    if run := _run_in_the_way(store, name, variants):
        raise name_taken("run", run, store, other_way="")


def _run_name(sweep: str, variant: int) -> str:
    return f"{sweep}.{variant}"


def _run_in_the_way(store: Store, name: str, variants: int) -> str | None:
    needed = [name, *(_run_name(name, variant) for variant in range(variants))]
    return next((run for run in needed if store.has_run(run)), None)


class SweepFolder(StoredFolder):
    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store, name, store.sweep_path(name))
        self.record = self._read_record()

    @classmethod
    def open(cls, store: Store, name: str) -> Self:
        check_run_name(name)
        if name not in sweep_names(store):
            raise UnknownNameError(f"There is no sweep {name!r} in {store}. `alea runs` lists them.")
        return cls(store, name)

    @classmethod
    def create(cls, store: Store, name: str | None, record: SweepRecord, copies: Mapping[str, bytes]) -> Self:
        """Without a name, it is named after its game and the time."""
        content, count = {_RECORD: record.model_dump_json().encode(), **copies}, len(record.variants)
        stem = name or f"{record.variants[0].manifest.game}-sweep-{record.created.astimezone():%Y%m%d-%H%M%S}"
        for attempt in itertools.count(1):
            if name is not None:
                check_new_sweep_name(store, name, count)
            path = store.sweep_path(name or (stem if attempt == 1 else f"{stem}-{attempt}"))
            if not _run_in_the_way(store, path.name, count) and files.write_folder(path, content):
                break
        return cls(store, path.name)

    def _read_record(self) -> SweepRecord:
        what, remark = f"The sweep {self.name!r}", " Its variants still open as runs."
        record = files.read_record(self.path / _RECORD, SweepRecord, what, RUN_FORMAT, remark)
        return record.model_copy(update={"format": RUN_FORMAT})

    def replace_record(self, record: SweepRecord) -> None:
        files.write_whole(self.path / _RECORD, record.model_dump_json().encode())
        self.record = record

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the sweep, as a run is held."""
        with locks.holding(self.path):
            with files.writing_to(self.path):
                files.remove_unfinished(self.path)
            self.record = self._read_record()
            yield

    def run_name(self, variant: int) -> str:
        return _run_name(self.name, variant)

    def run(self, variant: int) -> RunFolder | None:
        """None until the variant's turn has come, or where its run was deleted."""
        name = self.run_name(variant)
        if not self.store.has_run(name):
            return None
        try:
            folder, planned = RunFolder(self.store, name), self.record.variants[variant].manifest
        except AleaError as error:
            raise StoreError(error, " Or delete that run's folder, and resume the sweep.") from None
        if folder.manifest.model_copy(update={"deals": planned.deals, "games": planned.games}) != planned:
            raise StoreError(f"{folder.path} is not the run that the sweep planned. Rename that folder.")
        return folder

    def read_comparison(self, variant: int, other: int = 0) -> Comparison | None:
        """None where there is none, or it is damaged: the runs hold all that it did."""
        try:
            content = json.loads(files.read_whole(self._comparison_path(variant, other)))
            comparison = Comparison.model_validate(content)
        except (OSError, ValueError):
            return None
        is_sound = comparison.format == files.FORMAT and content.get("checksum") == comparison.checksum()
        return comparison if is_sound else None

    def write_comparison(self, variant: int, other: int, comparison: Comparison) -> None:
        content = {**comparison.model_dump(), "checksum": comparison.checksum()}
        files.write_whole(self._comparison_path(variant, other), json.dumps(content).encode())

    def _comparison_path(self, variant: int, other: int) -> Path:
        return self.path / (f"sums-{variant}-{other}.json" if other else f"sums-{variant}.json")

    def is_being_played(self) -> bool:
        return any(run.is_being_played() for run in self._readable_runs())

    def revision(self) -> Revision:
        """Changes when the sweep or one of its runs does, for caches."""
        revisions = (part for run in self._readable_runs() for part in run.revision())
        return (self.path.stat().st_mtime_ns if self.path.exists() else None), *revisions

    def _readable_runs(self) -> Iterator[RunFolder]:
        for variant in range(len(self.record.variants)):
            with contextlib.suppress(AleaError):
                if run := self.run(variant):
                    yield run
