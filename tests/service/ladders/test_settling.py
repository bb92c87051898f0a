"""A ladder settles, and its ratings depend on the standing field alone."""

import math
import shutil
from pathlib import Path

import pytest

from sim.service.access import ORGANISER
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.db.jobs import Priority
from sim.service.ladders import costs, standings
from sim.service.settings import Settings
from sim.service.submissions import receipts
from sim.store import Store
from sim.store.runs import RunFolder, run_names
from tests.support.bot_files import CAREFUL, LOWEST, now_and_then
from tests.support.service import check_all, jobs_with, play_all, upload

pytestmark = pytest.mark.slow


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.studies.check.checking._tables", lambda game: [(3, game.options())])
    seeds = (f"fixed {number}" for number in range(10_000))  # a test must not depend on luck
    monkeypatch.setattr(jobs, "_new_seed", lambda: next(seeds))
    return Settings(store=Store(tmp_path), placement_games=300)


def place(settings):
    play_all(settings, lambda job: job.priority <= Priority.LAUNCHED)
    return rungs(settings)


def settle(settings):
    play_all(settings, lambda job: job.priority <= Priority.SETTLING, settling=("chip-trick", 3))
    return rungs(settings)


def rungs(settings):
    return {rung.label: rung for rung in standings.ladder(settings.store, "chip-trick", 3).board.rungs}


def margin(rung):
    return rung.elo_high - rung.elo


def test_the_built_ins_are_there_from_the_start_with_the_summits_on_top(settings):
    assert {"search", "champion", "careful"} < rungs(settings).keys()
    board = settle(settings)
    assert set(list(board)[:2]) == {"search", "champion"}
    assert not any(rung.provisional or rung.elo is None for rung in board.values())


def test_a_field_settles_once_and_again_when_it_changes(settings):
    upload(settings, "ann", "mine", CAREFUL)
    upload(settings, "bob", "mine", CAREFUL)
    placed = place(settings)
    assert all(rung.provisional for rung in placed.values())
    board, names = settle(settings), run_names(settings.store)
    assert not any(rung.provisional for rung in board.values())
    twins = [board[label] for label in ("ann/mine", "bob/mine", "careful")]
    assert {rung.games for rung in twins} <= set(range(1194, 1207))
    assert max(rung.elo for rung in twins) - min(rung.elo for rung in twins) < 2 * margin(twins[0])
    assert margin(board["ann/mine"]) < margin(placed["ann/mine"]) / 1.5
    assert (settle(settings), run_names(settings.store)) == (board, names)

    upload(settings, "cat", "mine", LOWEST)
    check_all(settings)
    assert all(rung.provisional for rung in rungs(settings).values())
    assert place(settings)["ann/mine"].games > board["ann/mine"].games
    # A bot that leaves again leaves no trace, and the tournament that was due with it is dropped.
    receipts.retire(settings.store, ORGANISER, "chip-trick", "cat", "mine")
    check_all(settings)
    assert rungs(settings) == board
    assert not [job for job in jobs_with(settings.store, state="queued") if job.priority == Priority.SETTLING]


def test_a_bot_that_faults_is_flagged_and_one_that_is_thrown_out_later_changes_nobody(settings):
    upload(settings, "ann", "mine", CAREFUL)
    before = settle(settings)
    # Both are sound in a check and in a placement's first calls, and fail only when they have played more.
    late = "global calls\ncalls += 1\nif calls > {}:\n    {}\n" + CAREFUL
    upload(settings, "out", "mine", late.format(1500, "os._exit(1)"), "import os\ncalls = 0")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.studies.check.table._GAMES", 8)
        patch.setattr("sim.studies.check.table._POSITIONS", 8)
        assert place(settings)["out/mine"].elo is not None
        patch.setattr("sim.tournament.results.LOST_PROCESSES_TO_DISQUALIFY", 1)
        after = settle(settings)
        assert after.pop("out/mine").flag.startswith("disqualified")
        assert after == before

        upload(settings, "flaky", "mine", now_and_then("raise IndexError", 0.002))
        flaky = place(settings)["flaky/mine"]
    assert flaky.flag == f"forfeited {flaky.faults} of 300 games"


def test_a_costly_bot_waits_for_others_and_they_do_not_meet_it_until_the_ladder_settles(
    settings, monkeypatch
):
    monkeypatch.setattr(costs, "_OWN_SECONDS", 1.0)
    monkeypatch.setattr(costs, "_RIVALS_SECONDS", 1.0)
    upload(settings, "slow", "mine", CAREFUL, "import time\nwhile time.process_time() < 0.3: pass")
    check_all(settings)
    assert [job.author for job in jobs_with(settings.store, priority=Priority.LAUNCHED)] == ["slow"]
    place(settings)
    upload(settings, "ann", "mine", CAREFUL)
    placed = place(settings)["ann/mine"]
    assert {bot.author for bot in RunFolder(settings.store, placed.run).manifest.bots} == {"", "ann"}
    board = settle(settings)
    twins = board["ann/mine"], board["slow/mine"]
    assert abs(twins[0].elo - twins[1].elo) < 1.5 * math.hypot(*map(margin, twins))


def test_after_the_records_are_restored_a_new_bot_does_not_get_anothers_placement(settings, tmp_path):
    check_all(settings)
    shutil.copy(settings.store.database, tmp_path / "backup.db")
    upload(settings, "ann", "mine", LOWEST)
    first = place(settings)["ann/mine"].run
    receipts.retire(settings.store, ORGANISER, "chip-trick", "ann", "mine")
    shutil.copy(tmp_path / "backup.db", settings.store.database)
    upload(settings, "bob", "mine", CAREFUL)
    assert place(settings)["bob/mine"].run == f"{first}-2"

    # Records that already name another's run are mended.
    with writing(settings.store) as records:
        records.execute("UPDATE jobs SET result = json_set(result, '$.run', ?) WHERE state = 'done'", [first])
    own = place(settings)["bob/mine"].run
    assert {bot.author for bot in RunFolder(settings.store, own).manifest.bots} == {"", "bob"}


def test_a_damaged_bot_is_named_and_left_out_until_it_is_submitted_again(settings):
    upload(settings, "ann", "mine", LOWEST)
    folder = settings.store.bots / place(settings)["ann/mine"].bot.version
    (folder / "mine.py").unlink()
    (folder / "mine.py").write_text("altered")
    upload(settings, "bob", "mine", CAREFUL)
    board = place(settings)
    assert (board["ann/mine"].elo, "damaged" in board["ann/mine"].flag) == (None, True)
    assert board["bob/mine"].games == 300
    upload(settings, "ann", "mine", LOWEST)
    assert place(settings)["ann/mine"].elo is not None


def test_in_a_large_field_a_newcomer_meets_a_sample_and_its_interval_allows_for_that(settings, monkeypatch):
    for author in ("ann", "bob"):
        upload(settings, author, "mine", CAREFUL)
    whole = place(settings)["bob/mine"]
    monkeypatch.setattr("sim.service.ladders.placements._MOST_RIVALS", 1)
    upload(settings, "cat", "mine", CAREFUL)
    sampled = place(settings)["cat/mine"]
    met = RunFolder(settings.store, sampled.run).manifest.bots
    assert (len(met), sum(bot.builtin for bot in met)) == (5, 3)
    assert margin(sampled) > margin(whole)


def test_a_ladder_that_the_release_stored_carries_over_and_settles(settings):
    shutil.copytree(Path(__file__).parents[2] / "store/format_1_service", settings.store, dirs_exist_ok=True)
    (own,) = (rung for rung in rungs(settings).values() if not rung.bot.builtin)
    assert own.provisional
    after = settle(settings.model_copy(update={"placement_games": 30}))[own.label]
    assert (after.run, after.provisional, after.games > own.games) == (own.run, False, True)
