"""A field of many submitted bots is played in groups of processes, and that changes no game."""

import pytest
from polars.testing import assert_frame_equal

from sim.players.hosts import pool
from sim.stats.summary import FAULT
from sim.store import Store
from sim.tournament.runner import PlayContext, resume_run, start_run
from sim.workers import progress
from tests.support.plans import plan_run

pytestmark = pytest.mark.slow

BOTS, GAMES = 23, 621
FIELD = """
from sim import bot
def make(chance):
    def play(view, rng):
        if chance > 0.9 and rng.random() < 0.001:
            return 99
        return rng.choice(view.legal) if rng.random() < chance else max(view.legal)
    return bot("chip-trick")(play)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("field")
    bots = "".join(f"entry_{number} = make({number / (BOTS - 1)})\n" for number in range(BOTS))
    (folder / "field.py").write_text(FIELD + bots)
    return folder


def play(folder, context, games=GAMES):
    plan = plan_run("chip-trick", [folder / "field.py", "careful"], Store(folder), games=games, seed="same")
    return start_run(plan, Store(folder), None, context)


def assert_same_games(played, expected):
    assert played.summary.digest_text == expected.summary.digest_text
    assert_frame_equal(played.games(), expected.games())
    assert_frame_equal(played.counts, expected.counts)


@pytest.fixture(scope="module")
def expected(folder):
    """All processes at once, and shards that grow by steps, as for a small field."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.tournament.play.desks.FEW_PROCESSES", 1000)
        patch.setattr("sim.tournament.play.pacing.FEW_PROCESSES", 1000)
        return play(folder, PlayContext(0))


@pytest.mark.ray
def test_groups_on_ray_workers_play_the_same_games_and_tell_the_same_faults(folder, expected):
    played = play(folder, PlayContext(2))
    assert played.manifest.schedule.version == 2
    assert_same_games(played, expected)
    faults = played.summary.examples.filter(reason=FAULT)
    assert len(faults) > 0
    assert all(message.startswith("returned 99, but the legal moves are") for message in faults["message"])
    stored = played.games().filter(game=faults["game"][0], seat=faults["seat"][0]).collect()
    assert stored["fault_kind"].to_list() == ["illegal_move"]


def test_a_run_that_is_extended_with_no_room_for_idle_processes_plays_them_too(folder, expected, monkeypatch):
    monkeypatch.setattr(pool, "_ALWAYS_KEPT", BOTS)
    monkeypatch.setattr(pool, "MAX_HOSTS", BOTS)
    assert_same_games(
        resume_run(play(folder, PlayContext(0), games=300).folder, PlayContext(0), GAMES), expected
    )


def test_progress_is_told_within_a_shard_and_can_stop_it(folder, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_APART", 0)
    told = []

    def listen(done, total):
        told.append(done)
        if done > total / 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        play(folder, PlayContext(0, on_progress=listen))
    assert told == sorted(told)
    assert len(set(told)) > 100
    assert told[-1] < 0.6 * GAMES
