"""Stores written by earlier releases. Never write them again: a new format gets a new folder.

A digest that differs here means that a seed now gives other games. Then raise the game's `version`.
"""

import shutil
from pathlib import Path

import pytest

import sim
from sim.replay.replayer import Replayer
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.runner import PlayContext, resume_run

# Each run's forfeits, its digest, and the digest that the release gave for 240 games.
RUNS = {
    "house": (12, "f43fd3f25226e61277461badc53dfcf6", "cc0121414ef116d1236090d308492322"),
    "four": (10, "2c1f702f506540c4285fe451727a8ca6", "eb72334b9bcfe7ededcd5868eb6f75ba"),
    "solo": (0, "79c74454b64bd679c1ce995b77a4f3c3", "b2e9914a1400f16bc7ed9823ab8a8a42"),
    "deck": (0, "d0460c6abcd4866f83e6a38bbbb2445b", "27c51cc8f78e7c161667370c413b233a"),
}


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "store")


@pytest.mark.parametrize("name", RUNS)
def test_a_stored_run_opens_whole_with_or_without_its_summary(store, name):
    faults, digest, _ = RUNS[name]
    run = sim.open_run(name, results=store)
    report, games = run.report(), run.games().collect()
    assert (report["games"], report["complete"], report["digest"]) == (24, True, digest)
    assert (games["game"].n_unique(), games["fault"].sum(), run.leaderboard()["faults"].sum()) == (
        24,
        faults,
        faults,
    )
    (store / "runs" / name / "summary.zip").unlink()
    assert sim.open_run(name, results=store).report() == report | {"play_seconds": 0}


@pytest.mark.parametrize("name", RUNS)
def test_a_stored_run_replays_and_plays_on_as_it_would_have(store, name):
    folder = RunFolder.open(Store(store), name)
    with Replayer(folder) as replayer:
        assert all(replayer.replay(game).repeats for game in (0, 11, 23))
    assert resume_run(folder, PlayContext(0), games=240).summary.digest_text == RUNS[name][2]


def test_a_registered_bot_still_plays(store):
    (bot,) = sim.run("216", "example/first@64b5003e", 2, workers=0, results=store).report()["bots"]
    assert (bot["name"], bot["games"], bot["faults"]) == ("first", 4, 0)
