"""`alea backup`, unpacked with ordinary tools."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

import sim
from sim.service.db.ladders import Board, read_board, write_board
from sim.service.upkeep import backup
from sim.store import Store, files, snapshots
from sim.store.runs import RunFolder
from sim.tournament.runner import PlayContext, resume_run
from sim.tournament.stored_shards import read_stored_shards
from tests.benchmarks.backups import Drill
from tests.players.table import needs_confinement
from tests.support.stores import contents_of

PLACEMENT = "service.placement-2"


def unpacked(file):
    folder = file.with_name("restored")
    folder.mkdir()
    if file.suffix == ".zip":
        shutil.unpack_archive(file, folder)
    else:
        subprocess.run(["tar", "-xf", file, "-C", folder], check=True)
    return Store(folder)


def restored(store):
    backup.back_up(store, store.root.with_name("backup.tar"))
    return unpacked(store.root.with_name("backup.tar"))


def before_pinning(monkeypatch, path, action):
    """Do this once, at the moment when the backup comes to that file."""
    pin, actions = snapshots._pin, [action]

    def interrupted(source, target):
        if source == path and actions:
            actions.pop()()
        pin(source, target)

    monkeypatch.setattr(snapshots, "_pin", interrupted)
    return actions


@pytest.mark.parametrize("name", ["b.tar.gz", "b.tar", "b.zip"])
def test_the_archive_is_private_and_unpacks_to_the_same_store(command, store, tmp_path, name):
    (store.attachments / "hash").mkdir(parents=True)
    (store.attachments / "hash/deck.csv").write_text("kind,points")
    before = contents_of(store)
    status, printed, _ = command("backup", name, "--json")
    counts = {"bot_versions": 1, "runs": 5, "sweeps": 1, "service": True, "left_out": []}
    size = (tmp_path / name).stat().st_size
    assert (status, json.loads(printed)) == (0, {"store": str(store), "file": name, "bytes": size, **counts})
    assert (tmp_path / name).stat().st_mode & 0o777 == 0o600
    assert contents_of(unpacked(tmp_path / name)) == contents_of(store) == before
    assert sorted(path.name for path in store.root.iterdir()) == ["bots", "runs", "service", "sweeps"]


def test_a_tar_keeps_hard_links_and_times_and_leaves_out_what_is_not_the_stores(command, store, tmp_path):
    sim.run("chip-trick", ["random", "ducker"], 12, name="new", workers=0, results=store.root)
    (mine,) = store.bots.glob("*/mine.py")
    linked = store.run_path(PLACEMENT) / mine.relative_to(store.root)
    linked.unlink()
    linked.hardlink_to(mine)
    for name in ("runs/new/shards/.unfinished-1", "notes.txt", "service/serve.lock", "runs/new/bots/uv.lock"):
        (store.root / name).touch()
    status, printed, errors = command("backup", "results/b.tgz")
    assert (status, "Keep it private" in printed) == (0, True)
    assert errors == "Left out, because Alea did not write them: notes.txt.\n"
    copy = unpacked((store.root / "b.tgz").rename(tmp_path / "b.tgz"))
    assert (copy.root / mine.relative_to(store.root)).samefile(copy.root / linked.relative_to(store.root))
    assert read_stored_shards(RunFolder(copy, "new")).is_saved
    assert [path.name for name in (".*", "*.txt", "*lock") for path in copy.root.rglob(name)] == ["uv.lock"]
    assert copy.service.stat().st_mode & 0o777 == 0o700


def test_a_disk_without_hard_links_is_backed_up_too(store, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr("pathlib.Path.hardlink_to", refuse)
    assert contents_of(restored(store)) == contents_of(store)


def test_a_run_that_grows_meanwhile_is_whole(store, monkeypatch):
    def play(*_):
        resume_run(RunFolder(store, "new"), PlayContext(workers=0), games=120)

    sim.run("chip-trick", ["random", "ducker"], 12, name="new", workers=0, results=store.root)
    waiting = before_pinning(monkeypatch, store.run_path("new") / "shards", play)
    folder = RunFolder(restored(store), "new")
    stored = read_stored_shards(folder, thorough=True)
    assert (waiting, folder.manifest.games, stored.damaged) == ([], 120, [])
    assert stored.deals == folder.manifest.deals


def test_a_run_that_is_deleted_meanwhile_is_left_out_whole(store, monkeypatch):
    run = store.run_path("limits.0")
    waiting = before_pinning(monkeypatch, run / "shards", lambda: shutil.rmtree(run))
    copy = restored(store)
    assert (waiting, copy.has_run("limits.0"), copy.has_run("limits.1")) == ([], False, True)


def test_the_records_never_name_a_run_that_the_service_replaced_meanwhile(store, monkeypatch):
    def replace():
        shutil.copytree(store.run_path(PLACEMENT), store.run_path("service.newer"))
        write_board(store, "216", 2, "", Board(runs=["service.newer"]))
        files.remove_folder(store.run_path(PLACEMENT))

    write_board(store, "216", 2, "", Board(runs=[PLACEMENT]))
    before_pinning(monkeypatch, store.run_path(PLACEMENT) / "shards", replace)
    copy = restored(store)
    assert read_board(copy, "216", 2).runs == ["service.newer"]
    assert contents_of(copy) == contents_of(store)


def test_the_records_stand_still_until_the_bots_are_listed(store, monkeypatch):
    def write():
        connection = closing(sqlite3.connect(store.database, timeout=0))
        with pytest.raises(sqlite3.OperationalError, match="locked"), connection as records, records:
            records.execute("DELETE FROM tokens")

    waiting = before_pinning(monkeypatch, store.bot_index, write)
    restored(store)
    assert waiting == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["old.tar"], "exists. Choose another name, or replace it with --force"),
        (["b.gz"], "End its name in .tar.gz"),
        (["missing/b.tar"], "There is no folder missing"),
        (["results/runs/b.tar"], "among the store's own files"),
        (["b.tar", "--results", "elsewhere"], "There is no store in"),
    ],
)
def test_bad_input_writes_nothing(command, store, tmp_path, words, cause):
    (tmp_path / "old.tar").write_text("old")
    before = contents_of(tmp_path)
    status, _, errors = command("backup", *words)
    assert (status, cause in errors, contents_of(tmp_path)) == (2, True, before)


@pytest.mark.parametrize("file", ["service/service.db", "bots/index.json"])
def test_a_damaged_store_does_not_replace_a_sound_backup(command, store, tmp_path, file):
    assert command("backup", "b.tar")[0] == command("backup", "b.tar", "--force")[0] == 0
    sound = (tmp_path / "b.tar").read_bytes()
    (store.root / file).write_bytes(b"")
    status, _, errors = command("backup", "b.tar", "--force")
    assert (status, f"{file} is damaged" in errors, (tmp_path / "b.tar").read_bytes()) == (2, True, sound)


@pytest.mark.slow
@needs_confinement
@pytest.mark.long
def test_a_busy_service_is_restored_in_both_ways_and_no_result_is_another_bots(tmp_path):
    flags = "--placement-games", 60, "--workers", 0
    drill = Drill(tmp_path, 1, flags, kinds=("quitter", "flaky", "sound"))
    drill.run(rounds=1, longest_wait=1)
    assert drill.wrong == []
    assert drill.results > drill.disqualified > 0
    assert drill.repeated_numbers > 0
