"""Runs that were stopped, damaged, moved or outlived by an upgrade."""

import dataclasses
import json
import os
import shutil

import pytest
from polars.testing import assert_frame_equal

import sim
from sim import AleaError, bundled
from sim.games import get_game
from sim.players import builtin
from sim.reports import run
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament import plan
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, RunInterrupted, resume_run, start_run
from tests.support.plans import plan_run

HERE = PlayContext(0, shard_games=100)
BOT = 'from sim import bot\n@bot("216")\ndef mine(view, rng):\n    return view.legal[0]\n'


def start(store, games=600, bots="hasty,thrifty", context=HERE, **options):
    return start_run(
        plan_run("216", bots, Store(store), games=games, seed=1, **options), Store(store), "run", context
    )


def stop_halfway(done, total):
    if done >= total / 2:
        raise KeyboardInterrupt


def start_half(store, **options):
    with pytest.raises(RunInterrupted, match="alea resume run"):
        start(store, context=dataclasses.replace(HERE, on_progress=stop_halfway), **options)
    return RunFolder.open(Store(store), "run")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return start(tmp_path_factory.mktemp("whole"))


@pytest.fixture
def copy(whole, tmp_path):
    store = shutil.copytree(whole.folder.store, tmp_path / "größer [1] 結果")
    return RunFolder.open(Store(store), "run")


def assert_same(results, whole):
    assert results.is_complete
    assert results.summary.digest_text == whole.summary.digest_text
    assert_frame_equal(results.counts, whole.counts)
    assert_frame_equal(results.games(), whole.games())


def test_a_stopped_run_can_be_read_and_resumed(tmp_path, whole):
    folder = start_half(tmp_path)
    half = run.as_json(Results(folder))
    assert not half["complete"]
    assert 300 <= half["games"] < 600
    assert "alea resume run" in half["warnings"][0]
    assert_same(resume_run(folder, PlayContext(0)), whole)


def test_an_extended_run_is_the_longer_run(tmp_path, whole):
    assert_same(resume_run(start(tmp_path, games=250).folder, HERE, games=600), whole)


def test_a_run_cannot_be_shortened(copy):
    with pytest.raises(AleaError, match="600 games"):
        resume_run(copy, HERE, games=100)


def test_a_moved_store_opens_and_resuming_a_finished_run_changes_nothing(copy, whole):
    for shard in copy.shards_on_disk():
        copy.shard_path(shard).touch()  # as `cp` does
    assert not Results(copy).stored_shards.is_saved
    assert resume_run(copy, PlayContext(None)).stored_shards.is_saved
    before = contents(copy.path)
    assert_same(resume_run(copy, PlayContext(None)), whole)
    assert contents(copy.path) == before


def flip(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("damage", [flip, os.remove, lambda path: os.truncate(path, 100)])
def test_a_damaged_shard_is_named_never_counted_and_played_again(copy, whole, damage):
    shard = copy.shards_on_disk()[-2]
    damage(copy.shard_path(shard))
    damaged = run.as_json(Results(copy))
    assert (damaged["complete"], damaged["games"]) == (False, 600 - 2 * (shard.stop - shard.start))
    assert str(shard) in damaged["warnings"][0]
    with pytest.raises(AleaError, match=str(shard)):
        Results(copy).games()
    notes = []
    assert_same(resume_run(copy, PlayContext(0, on_note=notes.append)), whole)
    assert str(shard) in notes[0]
    assert not run.warnings(Results(copy))


def test_damage_that_leaves_the_files_time_alone_is_found_by_reading_and_resuming(copy, whole):
    path = copy.shard_path(copy.shards_on_disk()[-1])
    before = path.stat()
    flip(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(AleaError, match=path.name):
        Results(copy).games()
    assert_same(resume_run(copy, HERE), whole)


@pytest.mark.parametrize("damage", [flip, os.remove, lambda path: os.truncate(path, 100)])
def test_a_lost_summary_is_worked_out_from_the_shards(copy, whole, damage):
    damage(copy.path / "summary.zip")
    assert_same(Results(copy), whole)
    assert resume_run(copy, HERE).stored_shards.is_saved


def test_shards_stored_after_the_last_checkpoint_are_not_played_twice(tmp_path, whole):
    folder = start_half(tmp_path)
    early = (folder.path / "summary.zip").read_bytes()
    shards = resume_run(folder, HERE).stored_shards.shards
    (folder.path / "summary.zip").write_bytes(early)
    resumed = resume_run(folder, PlayContext(0, shard_games=7))
    assert resumed.stored_shards.shards == shards
    assert_same(resumed, whole)


def test_only_one_command_writes_a_run(copy):
    with (
        RunFolder(copy.store, copy.name).writing(),
        pytest.raises(AleaError, match="Another command is playing"),
    ):
        resume_run(copy, HERE, games=1000)
    assert RunFolder(copy.store, copy.name).manifest.games == 600


def test_a_run_goes_on_with_its_own_copies_of_bot_and_deck(tmp_path):
    (tmp_path / "mine.py").write_text(BOT)
    (tmp_path / "deck.csv").write_text("kind,points,copies\npair,30,9\nstraight,40,9\n")
    options = {"bots": f"hasty,{tmp_path}/mine.py", "rules": {"deck": tmp_path / "deck.csv"}}
    whole, folder = start(tmp_path / "whole", **options), start_half(tmp_path / "half", **options)
    (tmp_path / "mine.py").write_text(BOT.replace("[0]", "[-1]"))
    (tmp_path / "deck.csv").unlink()
    assert_same(resume_run(folder, HERE), whole)

    next(folder.path.glob("bots/*/mine.py")).write_text(BOT.replace("[0]", "[-1]"))
    with pytest.raises(AleaError, match=r"copy of mine@\w+ .* was changed"):
        resume_run(folder, HERE, games=1000)


def test_a_built_in_that_changed_plays_on_as_it_was(tmp_path, whole, monkeypatch):
    folder = start_half(tmp_path)
    upgraded = shutil.copytree(bundled.folder("bots") / "dice216", tmp_path / "bots" / "dice216")
    source = (upgraded / "reference.py").read_text()
    (upgraded / "reference.py").write_text(source.replace("reroll((0, 1, 2))", "reroll((0,))"))
    monkeypatch.setattr(bundled, "folder", lambda name: tmp_path / name)
    monkeypatch.setattr(plan, "builtins", builtin.builtins.__wrapped__)
    assert not any(bot_function.builtin for bot_function in plan.bot_functions_of(folder.manifest))
    assert_same(resume_run(folder, HERE), whole)


def test_after_the_rules_changed_a_run_opens_but_is_not_played_on(copy, whole, monkeypatch):
    monkeypatch.setitem(vars(get_game("216")), "version", 2)
    copy.replace_manifest(copy.manifest.model_copy(update={"options": {"since_removed": 1}}))
    assert run.as_json(Results(copy)) == run.as_json(whole)
    with pytest.raises(AleaError, match=rf"version 1 of the rules of 216.*Alea {bundled.version()}"):
        resume_run(copy, HERE, games=1000)
    assert RunFolder(copy.store, copy.name).manifest.games == 600


def test_a_newer_format_is_refused(copy):
    (copy.path / "manifest.json").write_text(json.dumps({"format": 3, "all": "new"}))
    with pytest.raises(AleaError, match=r"store format 3.*Upgrade Alea"):
        sim.open_run("run", results=copy.store)
