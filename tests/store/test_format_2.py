"""Runs and sweeps of format 2, whose notes say who may see them, and the upgrade from format 1."""

import json
import shutil
from pathlib import Path

import pytest

import sim
from sim.errors import StoreError
from sim.replay.replayer import Replayer
from sim.service.access import ORGANISER, VISITOR
from sim.service.visibility import notes_seen_by
from sim.store import Store
from sim.store.registry import Registry
from sim.store.runs import RunFolder
from sim.store.sweeps import SweepFolder
from sim.studies.sweep.runner import resume_sweep
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, resume_run

pytestmark = pytest.mark.slow

# Each run's digest as it is stored, and with 138 games. `field` is a large field, on schedule version 2.
RUNS = {
    "namesakes": ("c9d7f778bce305f9dd0057f52d8f6005", "ab5e2c5fd8a3f75d263673a331f61000"),
    "field": ("95f49bababdcf396168ee2958263a499", "79ea9477abec0ef7ad02e0d6a4826b30"),
}
SWEEP = ["81505494add0faf944cf78449614cc1f", "baa31440cda8bbfe8e4df96fe3585101"]


@pytest.fixture
def store(tmp_path):
    return Store(shutil.copytree(Path(__file__).with_name("format_2"), tmp_path / "store"))


def rewrite(store, **changes):
    file = store.run_path("namesakes") / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_replays_and_plays_on(store, name):
    folder = RunFolder.open(store, name)
    stored = Results(folder).summary.digest_text
    with Replayer(folder) as replayer:
        assert replayer.replay(23).repeats
    assert (stored, resume_run(folder, PlayContext(0), games=138).summary.digest_text) == RUNS[name]


def test_a_sweep_plays_on(store):
    sweep = resume_sweep(SweepFolder.open(store, "limits"), PlayContext(0), games=138)
    assert [Results(RunFolder(store, each.run_name)).summary.digest_text for each in sweep.variants] == SWEEP


def test_only_the_organiser_is_told_where_a_bot_was_read_from_in_either_format(store):
    manifest = RunFolder(store, "namesakes").manifest
    texts = notes_seen_by(ORGANISER, manifest.notes)
    assert [text.partition(" ")[2] for text in texts] == ["was read from ann.", "was read from bob."]
    assert notes_seen_by(VISITOR, manifest.notes) == []

    rewrite(store, format=1, notes=["For all.", *texts])
    upgraded = RunFolder(store, "namesakes").manifest
    assert (upgraded.format, upgraded.notes[1:]) == (2, manifest.notes)
    assert notes_seen_by(VISITOR, upgraded.notes) == ["For all."]


def test_a_later_format_asks_for_an_upgrade(store):
    rewrite(store, format=3)
    with pytest.raises(StoreError, match=r"format 3, and this Alea reads up to 2\. Upgrade Alea"):
        RunFolder(store, "namesakes")


def test_registered_bots_with_values_or_a_memory_play_the_stored_run_again(store):
    bots = [entry.bot for entry in Registry(store).standing()]
    assert [(bot.name, bot.form, bot.params) for bot in bots] == [
        ("wary", "plain", {"top": 7}),
        ("keeper", "class", {}),
    ]
    stored = Results(folder := RunFolder.open(store, "authors")).summary.digest_text
    with Replayer(folder) as replayer:
        assert replayer.replay(5).repeats
    again = sim.run("chip-trick", "wary,keeper", 24, seed=1, workers=0, results=store.root).report()
    assert (again["digest"], folder.manifest.labels) == (stored, ("wary+top=7", "keeper"))
