"""A store of format 1 with a sweep, a ladder, a contest and work that waits. Never write it again."""

import shutil
from pathlib import Path

import pytest

from sim.reports import sweep
from sim.service import access
from sim.service.access import ORGANISER
from sim.service.contests.overview import overview
from sim.service.db.jobs import Priority
from sim.service.db.ladders import history
from sim.service.ladders import standings
from sim.service.settings import Settings
from sim.store import Store
from sim.store.sweeps import SweepFolder
from sim.studies.sweep.results import SweepResults
from tests.support.service import play_all


@pytest.fixture
def store(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format_1_service"), tmp_path / "store")


def rungs(store):
    return {rung.label: rung for rung in standings.ladder(Store(store), "chip-trick", 3).board.rungs}


def test_tokens_ladders_contests_and_sweeps_open_whole(store):
    assert access.identify(Settings(store=Store(store)), "example", False) == ("author", "Ann")
    assert (round(rungs(store)["Ann/mine"].elo), rungs(store)["Ann/mine"].games) == (1552, 30)
    assert len(history(Store(store), "chip-trick", 3, "Ann", "mine")) == 1
    ann, bob = overview(Store(store), ORGANISER, "Cup").authors
    assert (ann.score.win_share, bob.score) == (0.5, None)
    variants = sweep.as_json(SweepResults(SweepFolder.open(Store(store), "limits")))["variants"]
    assert [each["digest"] for each in variants] == [
        "952fda412406c2992adef13bd2e6ad12",
        "b0a32cfa315612d7d131207e689ce76b",
    ]


@pytest.mark.slow
def test_an_upload_that_waited_is_checked_and_meets_the_stored_field(store):
    play_all(Settings(store=Store(store), placement_games=60), lambda job: job.priority == Priority.PLACEMENT)
    assert rungs(store)["Bob/mine"].games == 60
    assert rungs(store)["Ann/mine"].games > 30
