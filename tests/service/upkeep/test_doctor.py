"""`alea doctor` on stores that were damaged in each way, and on machines that lack something."""

import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import sim
from sim.engine.jit import code_cache
from sim.service.db import contests
from sim.service.db.database import writing
from sim.service.jobs import supervisor
from sim.service.upkeep import doctor, machine
from sim.store import Store, locks
from sim.store.registry import Registry
from sim.store.runs import RunFolder
from sim.tournament.results import Results
from tests.players.table import needs_confinement
from tests.support.processes import ALEA, require, run
from tests.support.registering import register_unchecked
from tests.support.stores import contents_of

PLACEMENT = "service.placement-2"


@pytest.fixture
def examine(command, monkeypatch):
    """Only the store. Gives the exit status, and each problem's kind and whether it was mended."""
    monkeypatch.setattr(doctor, "_OF_MACHINE", [])

    def call(*flags):
        status, printed, _ = command("doctor", "--json", *flags)
        problems = json.loads(printed)["problems"]
        call.messages = " ".join(problem["message"] for problem in problems)
        return status, [(problem["kind"], problem["mended"]) for problem in problems]

    return call


def mends(examine, store, *kinds):
    """A dry run names the same and changes nothing; no file's content is lost; then all is well."""
    before = contents_of(store)
    assert examine("--dry-run") == (1, [(kind, False) for kind in kinds])
    assert contents_of(store) == before
    assert examine() == (0, [(kind, True) for kind in kinds])
    after = list(contents_of(store).values())
    assert [name for name, content in before.items() if content not in after] == []
    assert examine() == (0, [])


@needs_confinement
def test_a_sound_store_and_machine_are_left_as_they_are(command, store):
    before = contents_of(store)
    status, printed, _ = command("doctor")
    assert (status, printed.splitlines()[-1], contents_of(store)) == (0, "Nothing is wrong.", before)
    assert "1 bot version, 5 runs and 1 sweep" in printed


def test_a_store_that_is_not_there_is_not_made(examine, command, tmp_path):
    assert "There is no store in" in command("doctor")[1]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("damage", [os.remove, lambda path: path.write_text("{")], ids=["missing", "cut"])
def test_the_list_of_bots_is_rebuilt_exactly_from_its_copy(examine, store, damage):
    for author, body in [("Bob", "return 1"), ("Bob", "return 2"), ("Bob", "return 1"), ("Cy", "return 3")]:
        register_unchecked(store.root, author, "mine", body)
    Registry(store).retire(("chip-trick", "Cy", "mine"))
    before = Registry(store).versions()
    damage(store.bot_index)
    mends(examine, store, "index")
    assert Registry(store).versions() == before


@pytest.mark.parametrize("also_lost", ["runs", "service"])
def test_without_a_copy_it_is_rebuilt_from_receipts_or_runs(examine, store, also_lost):
    (before,) = Registry(store).versions()
    store.bot_index.unlink()
    shutil.rmtree(store.root / also_lost)
    mends(examine, store, "index")
    assert [entry.bot for entry in Registry(store).standing()] == [before.bot]


def test_a_bot_that_nothing_speaks_of_is_named_and_kept(examine, store):
    for folder in (store.runs, store.service):
        shutil.rmtree(folder)
    store.bot_index.unlink()
    assert examine() == (1, [("index", True), ("index", False)])
    assert str(next(store.bots.glob("*/mine.py")).parent) in examine.messages


def test_a_deleted_folder_of_bots_comes_back_from_receipts_and_runs(examine, store):
    (before,) = Registry(store).versions()
    shutil.rmtree(store.bots)
    assert examine() == (0, [("index", True), ("bot", True)])
    assert [entry.bot for entry in Registry(store).standing()] == [before.bot]
    assert Registry(store).is_intact(before.bot)


def test_a_version_that_is_recalled_does_not_replace_a_later_one(examine, store):
    store.bot_index.write_text("{}")
    register_unchecked(store.root, "Ann", "mine", "return 1")
    later = Registry(store).standing()
    assert examine("--dry-run") == (1, [("index", False)])
    assert examine() == (0, [("index", True)])
    assert (Registry(store).standing(), len(Registry(store).versions())) == (later, 2)


def test_a_list_from_an_old_backup_gets_the_later_versions_again(examine, store):
    old = store.bot_index.read_bytes()
    register_unchecked(store.root, "Ann", "mine", "return 1")
    before = Registry(store).versions()
    store.bot_index.write_bytes(old)
    assert (examine(), Registry(store).versions()) == ((0, [("index", True)]), before)


def test_files_of_a_later_alea_are_not_taken_for_damage(examine, store):
    for path in (store.bot_index, store.run_path("limits.0") / "manifest.json"):
        path.write_text('{"format": 99}')
    before = contents_of(store)
    assert examine() == (1, [("run", False), ("index", False)])
    assert (examine.messages.count("Upgrade Alea"), contents_of(store)) == (2, before)


@pytest.mark.parametrize("pattern", ["bots/*/mine.py", "runs/*-2/bots/*/mine.py", "**/reference.py"])
def test_a_changed_bot_is_put_back_from_an_intact_copy(examine, store, pattern):
    sound = {path: path.read_bytes() for path in store.root.glob(pattern)}
    changed = list(sound)[:-1] or list(sound)
    for path in changed:
        path.write_text("changed")
    mends(examine, store, "bot")
    assert {path: path.read_bytes() for path in sound} == sound


def test_a_bot_without_an_intact_copy_is_named(examine, store):
    for path in store.root.rglob("mine.py"):
        path.write_text("changed")
    assert examine() == (1, [("bot", False)])
    assert "Ann/mine@2a17806d" in examine.messages


@pytest.mark.parametrize("name", ["new", "limits.1"])
def test_a_manifest_is_rebuilt_from_the_summary_or_the_sweep(examine, store, name):
    sim.run("chip-trick", ["random", "ducker"], 12, name="new", workers=0, results=store.root)
    before = RunFolder(store, name).manifest
    (store.run_path(name) / "manifest.json").unlink()
    mends(examine, store, "run")
    assert RunFolder(store, name).manifest == before


def test_a_summary_is_calculated_again(examine, store):
    before = Results(RunFolder(store, PLACEMENT)).summary.digest_text
    (store.run_path(PLACEMENT) / "summary.zip").unlink()
    mends(examine, store, "run")
    assert Results(RunFolder(store, PLACEMENT)).summary.digest_text == before


@pytest.mark.parametrize(
    ("pattern", "kind", "advice"),
    [
        (f"runs/{PLACEMENT}/manifest.json", "run", "The store has no copy of it"),
        ("runs/limits.0/shards/*", "run", "alea resume limits.0"),
        ("sweeps/limits/sweep.json", "sweep", "sweep.json is damaged"),
        ("service/service.db", "database", "Restore it from a backup"),
    ],
)
def test_what_cannot_be_mended_is_named_and_left(examine, store, pattern, kind, advice):
    damaged = next(store.root.glob(pattern))
    damaged.write_bytes(b"")
    before = contents_of(store)
    assert examine() == (1, [(kind, False)])
    assert (advice in examine.messages, contents_of(store)) == (True, before)


def test_damage_inside_the_database_is_found(examine, store):
    content = store.database.read_bytes()
    store.database.write_bytes(content[:-4096] + bytes(4096))
    assert examine() == (1, [("database", False)])


def test_a_contest_that_cannot_be_read_is_named(examine, store):
    with writing(store) as records:
        contests.write(records, "Cup", "{")
    assert (examine(), "the contest 'Cup' is damaged" in examine.messages) == (
        (1, [("database", False)]),
        True,
    )


def test_leftovers_are_removed_but_not_what_is_being_written(examine, command, store):
    dead = ["runs/limits.0/shards/.unfinished-1", "bots/.unfinished-2/bot.py", ".unfinished-3/lock"]
    alive = ["runs/limits.1/.unfinished-4", "runs/.unfinished-5/manifest.json", ".unfinished-6/lock"]
    for name in dead + alive:
        (store.root / name).parent.mkdir(exist_ok=True)
        (store.root / name).touch()
    with locks.holding(store.run_path("limits.1")), locks.holding(store.root / ".unfinished-6"):
        for name in (".unfinished-3", ".unfinished-6", alive[0]):
            os.utime(store.root / name, (0, 0))
        assert examine() == (0, [("leftover", True)] * 3)
        assert [name for name in dead + alive if (store.root / name).exists()] == alive
    with supervisor.holding(store):
        assert "A service is running on it." in command("doctor")[1]


def test_a_folder_of_another_user_is_named(examine, store, monkeypatch):
    access = os.access
    monkeypatch.setattr(os, "access", lambda path, mode: path != store.sweeps and access(path, mode))
    assert examine() == (1, [("permissions", False)])
    assert str(store.sweeps) in examine.messages


def test_a_full_disk_is_named(examine, monkeypatch):
    monkeypatch.setattr(doctor, "_OF_MACHINE", [("space", doctor.disk.space)])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    assert examine() == (1, [("space", False)])


def test_the_cache_must_be_writable_private_and_whole(examine, monkeypatch, tmp_path):
    monkeypatch.setattr(doctor, "_OF_MACHINE", [("cache", machine.cache)])
    monkeypatch.setattr(code_cache, "cache_folder", lambda: tmp_path / "cache/compiled")
    monkeypatch.setenv("ALEA_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache").touch()
    assert (examine(), "cannot be kept" in examine.messages) == ((1, [("cache", False)]), True)
    (tmp_path / "cache").unlink()
    code_cache.write("sound", b"code")
    (tmp_path / "cache/compiled/cut").write_bytes(b"co")
    assert examine() == (0, [("cache", True)])
    assert [path.name for path in tmp_path.glob("cache/*/*")] == ["sound"]
    (tmp_path / "cache").chmod(0o777)
    assert (examine(), "Every user may write" in examine.messages) == ((1, [("cache", False)]), True)


@needs_confinement
def test_the_trial_bot_tells_if_it_can_read_the_store():
    (problem,) = machine.confinement(Store(Path(sim.__file__).parent))
    assert "It could read the store" in problem.message


@pytest.mark.slow
@needs_confinement
@pytest.mark.parametrize(
    ("faults", "causes"),
    [
        (["flock:error=ENOLCK", "landlock_create_ruleset:error=ENOSYS"], ["Landlock", "cannot lock files"]),
        (["flock:retval=0", "landlock_restrict_self:error=EPERM"], ["trial of a confined", "ignores locks"]),
    ],
)
def test_a_machine_without_confinement_or_locks_is_named(tmp_path, faults, causes):
    require("strace")
    calls = ",".join(fault.partition(":")[0] for fault in faults)
    strace = ["strace", "-f", "-qq", "--seccomp-bpf", "-o", tmp_path / "trace", f"--trace={calls}"]
    done = run([*strace, *(f"--inject={fault}" for fault in faults), ALEA, "doctor", "--json"], tmp_path)
    problems = json.loads(done.stdout)["problems"]
    assert (done.returncode, [problem["kind"] for problem in problems]) == (1, ["confinement", "locks"])
    assert [cause in problem["message"] for cause, problem in zip(causes, problems, strict=True)] == [
        True
    ] * 2
