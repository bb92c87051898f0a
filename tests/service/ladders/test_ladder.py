"""Placements and boards, played in the test's own process."""

import math
import shutil
import statistics

import pytest

from sim.service.access import ORGANISER
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.db.jobs import Priority
from sim.service.db.ladders import history
from sim.service.jobs import job_queue
from sim.service.ladders import placements, standings
from sim.service.ladders.anchors import anchors_run
from sim.service.settings import Settings
from sim.service.submissions import receipts
from sim.store import Store
from sim.store.runs import RunFolder, listed_run_names, run_names
from sim.tournament.results import Results
from tests.support.bot_files import CAREFUL, LOWEST
from tests.support.service import check_all, jobs_with, play_all, upload

pytestmark = pytest.mark.slow
SUMMITS = ("search", "champion")


@pytest.fixture
def settings(tmp_path):
    return Settings(store=Store(tmp_path), placement_games=300)


def place(settings):
    check_all(settings)
    with writing(settings.store) as records:  # the service drew them, and a test must not depend on luck
        records.execute("UPDATE jobs SET seed = 'fixed ' || id WHERE started IS NULL")
    play_all(settings, lambda job: job.priority <= Priority.LAUNCHED)


def rungs(settings, game="chip-trick", players=3):
    return {rung.label: rung for rung in standings.ladder(settings.store, game, players).board.rungs}


def digests(settings):
    return {
        name: Results(RunFolder.open(settings.store, name)).summary.digest_text
        for name in run_names(settings.store)
    }


def test_a_newcomer_meets_the_standing_field_which_is_not_replayed(settings):
    upload(settings, "ann", "mine", CAREFUL)
    place(settings)
    before = digests(settings)
    upload(settings, "bob", "mine", CAREFUL)  # an unchanged template does not collide
    place(settings)
    board, after = rungs(settings), digests(settings)
    assert before.items() < after.items()
    assert len(after) == len(before) + 1
    games = Results(RunFolder.open(settings.store, board["bob/mine"].run)).games().collect()
    seats = games.group_by("bot").len()
    assert (len(seats), seats["len"].max(), games["game"].n_unique()) == (len(board) - len(SUMMITS), 300, 300)
    assert board["ann/mine"].games > board["bob/mine"].games == 300
    # They play as the built-in `careful` does.
    for label in ("ann/mine", "bob/mine"):
        own, twin = board[label], board["careful"]
        error = math.hypot(own.elo_high - own.elo, twin.elo_high - twin.elo) / 1.96
        assert abs(own.elo - twin.elo) < 3 * error < 120
    assert listed_run_names(settings.store) == []
    copy = f"bots/{board['ann/mine'].bot.version}/mine.py"
    assert (settings.store.root / copy).samefile(settings.store.runs / board["bob/mine"].run / copy)

    anchors = standings.ladder(settings.store, "chip-trick", 3).board.anchors
    assert statistics.mean(board[name].elo for name in anchors) == pytest.approx(1500)
    first, last = history(settings.store, "chip-trick", 3, "", "careful")
    assert abs(first["elo"] - last["elo"]) < first["elo_high"] - first["elo"]


def test_a_late_result_of_an_old_version_never_counts_for_the_new_one(settings):
    upload(settings, "ann", "mine", "return view.legal[-1]")
    check_all(settings)
    jobs.put_back(settings.store, jobs.take_next(settings.store))  # begun
    upload(settings, "ann", "mine", LOWEST)
    check_all(settings)
    new = receipts.receipts(settings.store, ORGANISER)[0].bot
    old_job, new_job = jobs_with(settings.store, priority=Priority.PLACEMENT)
    play_all(settings, lambda job: job.id == old_job.id)
    assert job_queue.job(settings.store, ORGANISER, old_job.id).state == "done"
    board, arrivals = standings.ladder(settings.store, "chip-trick", 3)
    assert ([rung for rung in board.rungs if not rung.bot.builtin], arrivals[0].bot) == ([], new)
    place(settings)
    own = rungs(settings)["ann/mine"]
    assert (own.bot, own.games, own.run) == (new, 300, placements.run_of(new_job))
    # The old version's other tables were never begun, and are dropped.
    waiting = jobs_with(settings.store, kind="placement", state="queued")
    assert {job.spec["bot"]["version"] for job in waiting} == {new.version}


def test_each_table_size_has_a_ladder_and_a_retired_bot_leaves_them_all(tmp_path):
    settings = Settings(store=Store(tmp_path), placement_games=60)
    upload(settings, "ann", game="216")
    play_all(settings)
    for players in range(1, 7):
        assert rungs(settings, "216", players)["ann/mine"].games == 60
        assert "house" not in rungs(settings, "216", players)
    receipts.retire(Store(tmp_path), ORGANISER, "216", "ann", "mine")
    assert "ann/mine" not in rungs(settings, "216", 2)
    assert len(history(Store(tmp_path), "216", 2, "ann", "mine")) == 1


def test_a_damaged_run_is_named_on_its_ladder_and_stops_nothing(settings):
    upload(settings, "ann")
    upload(settings, "bob")
    place(settings)
    (settings.store.runs / anchors_run("chip-trick", 3) / "manifest.json").write_text("{")
    receipts.retire(settings.store, ORGANISER, "chip-trick", "bob", "mine")
    check_all(settings)
    assert [(rung.label, rung.flag) for rung in rungs(settings).values() if not rung.bot.builtin] == [
        ("ann/mine", "the games of the built-in bots cannot be read")
    ]


def test_a_slow_bot_is_disqualified_and_nobody_has_to_play_it(settings, monkeypatch):
    monkeypatch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0.2)
    monkeypatch.setattr("sim.tournament.play.conduct._WARMING_SECONDS", 0.1)
    monkeypatch.setattr("sim.studies.check.checking._tables", lambda game: [(3, game.options())])
    upload(settings, "slow", "mine", f"time.sleep(0.01)\n{LOWEST}", "import time")
    upload(settings, "quick")
    monkeypatch.setattr("sim.service.ladders.costs._OWN_SECONDS", 1000)
    place(settings)
    monkeypatch.setattr("sim.service.ladders.costs._OWN_SECONDS", 5)
    board = rungs(settings)
    assert (board["slow/mine"].elo, board["slow/mine"].rank_low) == (None, None)
    assert "over 1 ms per decision" in board["slow/mine"].flag
    assert list(board)[-1] == "slow/mine"
    field = RunFolder.open(settings.store, board["quick/mine"].run).manifest.bots
    assert {bot.author for bot in field} == {"", "quick"}
    (warning,) = receipts.receipt(settings.store, ORGANISER, 1).check.findings
    assert "allows 1 ms on average" in warning.message

    shutil.rmtree(settings.store.runs / board["quick/mine"].run)
    check_all(settings.model_copy(update={"mean_time": 0.1}))
    again = [job for job in jobs_with(settings.store, kind="placement") if job.spec["players"] == 3]
    assert [(job.author, job.priority) for job in again if job.state == "queued"] == [
        ("slow", Priority.LAUNCHED),
        ("quick", Priority.PLACEMENT),
    ]
