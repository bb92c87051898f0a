"""One archive of a store, as a crash at one moment would have left it. The service recovers from that."""

import os
import shutil
import tarfile
import zipfile
from pathlib import Path
from typing import NamedTuple

from sim.errors import InvalidOptionError, Option, StoreError
from sim.service.db import database
from sim.store import Store, files
from sim.store.registry import Registry
from sim.store.runs import SERVICE_PREFIX, run_names
from sim.store.snapshots import parts_of, pin, room_for_snapshots
from sim.store.sweeps import sweep_names

_ENDINGS = (".tar.gz", ".tgz", ".tar", ".zip")
_MOST_ATTEMPTS = 20


class Backup(NamedTuple):
    bytes: int
    bot_versions: int
    runs: int
    sweeps: int
    service: bool  # whether it has the service's records
    left_out: list[str]  # what users keep in the store's folder


def back_up(store: Store, file: Path, replace: bool = False) -> Backup:
    files.check_target(file, store, _ENDINGS, replace)
    if not store.exists():
        raise InvalidOptionError(f"There is no store in {store}. Name it with ", Option("results"), ".")
    with room_for_snapshots(store) as room:
        snapshot = _snapshot(store, Store(room / "store"))
        with files.whole_file(file) as unfinished:
            unfinished.touch(0o600)  # it holds seeds, and everybody's bots
            if file.suffix.lower() == ".zip":
                _write_zip(snapshot, unfinished)
            else:
                _write_tar(snapshot, unfinished, file.name, owner=store.root.stat())
        counts = len(Registry(snapshot).versions()), len(run_names(snapshot)), len(sweep_names(snapshot))
        others = [
            path for path in store.root.glob("[!.]*") if not store.owns(path) and not path.samefile(file)
        ]
        return Backup(
            file.stat().st_size, *counts, snapshot.database.exists(), sorted(p.name for p in others)
        )


def _snapshot(store: Store, snapshot: Store) -> Store:
    """The records come first. What they name was stored before them, and can only have grown since."""
    for _ in range(_MOST_ATTEMPTS):
        with database.copying(store, snapshot):
            Registry(store).versions()  # a damaged store must not replace a sound backup
            for index in (store.spare_bot_index, store.bot_index):
                pin(index, store, snapshot)
            parts = parts_of(store)
        gone = [part for part in parts if not pin(part, store, snapshot)]
        # The copied records may name a run that the service has replaced and deleted since.
        if not any(part.name.startswith(SERVICE_PREFIX) for part in gone):
            return snapshot
        shutil.rmtree(snapshot.root, ignore_errors=True)
    raise StoreError(
        f"The service's runs in {store} keep being deleted. Try again, or stop the service first."
    )


def _write_zip(snapshot: Store, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for member in sorted(snapshot.root.rglob("*")):
            archive.write(member, member.relative_to(snapshot.root))


def _write_tar(snapshot: Store, path: Path, name: str, owner: os.stat_result) -> None:
    def as_in_the_store(member: tarfile.TarInfo) -> tarfile.TarInfo:
        # A summary knows its shards by their times to the nanosecond, which tarfile would round.
        seconds, nanoseconds = divmod((snapshot.root / member.name).stat().st_mtime_ns, 10**9)
        member.pax_headers = {"mtime": f"{seconds}.{nanoseconds:09}"}
        member.uid, member.gid, member.uname, member.gname = owner.st_uid, owner.st_gid, "", ""
        return member

    with (
        path.open("wb") as content,
        tarfile.open(name, "w" if name.lower().endswith(".tar") else "w:gz", content) as archive,
    ):
        for folder in sorted(snapshot.root.glob("*")):
            archive.add(folder, folder.name, filter=as_in_the_store)
