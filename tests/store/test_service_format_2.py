"""A service of format 2 with a session, a settled ladder and a fixed sheet. Never write it again.

Of its runs, only the one in which the field settled is kept.
"""

import shutil
from pathlib import Path

import pytest

from sim.service import access
from sim.service.access import ORGANISER
from sim.service.contests.overview import overview
from sim.service.contests.sheet import sheet_of
from sim.service.db import jobs
from sim.service.db.ladders import history, read_board
from sim.service.settings import Settings
from sim.store import Store
from sim.store.registry import Registry
from sim.store.runs import RunFolder, spare_manifest
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, resume_run

SETTLING = "service.settling-14"


@pytest.fixture
def store(tmp_path):
    return Store(shutil.copytree(Path(__file__).with_name("format_2_service"), tmp_path / "store"))


def test_sessions_jobs_ladders_and_sheets_open_whole(store):
    assert access.identify(Settings(store=store), None, False, "example-cookie") == ("author", "Ann")
    placement = jobs.by_number(store, 2)
    assert (placement.author, round(placement.seconds, 2)) == ("Ann", 3.25)
    board = read_board(store, "chip-trick", 3)
    (own,) = (rung for rung in board.rungs if not rung.bot.builtin)
    assert (round(own.elo), own.games, own.provisional, board.runs[0]) == (1724, 51, False, SETTLING)
    ratings = history(store, "chip-trick", 3, "Ann", "mine")
    assert [rating["provisional"] for rating in ratings] == [True, True, False]
    assert [entry.bot for entry in Registry(store).spare_versions()] == [own.bot]
    row = b'"Ann","ranked","mine","mine@2a17806d","2026-12-29T06:28:29+00:00",,1,1,1,,,,0,0,0.4167,'
    assert sheet_of(overview(store, ORGANISER, "Cup")).splitlines()[1].startswith(row)


@pytest.mark.slow
def test_a_settling_run_gives_the_same_games_again(store):
    folder = RunFolder(store, SETTLING)
    assert spare_manifest(store, SETTLING) == folder.manifest
    stored = Results(folder).summary.digest_text
    shutil.rmtree(folder.path / "shards")
    replayed = resume_run(folder, PlayContext(workers=0)).summary.digest_text
    assert stored == replayed == "c1974a9ad718a43240c28d5a55e5fe1a"
