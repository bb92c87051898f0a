"""One seed, one digest."""

import sys

import pytest
from polars.testing import assert_frame_equal

import sim
from sim.store import Store
from sim.tournament.runner import PlayContext, start_run
from tests.support.plans import plan_run
from tests.support.processes import run

pytestmark = pytest.mark.slow

BOT = """
from sim import bot

@bot("chip-trick"{form})
def mine(view, rng):
    return min(view.legal) if view.taking and rng.random() < 0.8 else rng.choice(view.legal)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repeatable")
    (folder / "plain.py").write_text(BOT.format(form=""))
    (folder / "compiled.py").write_text(BOT.format(form=", compiled=True"))
    return folder


def play(folder, context, file="plain.py", seed="same"):
    plan = plan_run(
        "chip-trick", [folder / file, "careful", "random", "lowest"], Store(folder), games=600, seed=seed
    )
    return start_run(plan, Store(folder), None, context)


@pytest.fixture(scope="module")
def expected(folder):
    return play(folder, PlayContext(0))


@pytest.mark.ray
@pytest.mark.parametrize("workers", [1, 2])
def test_ray_workers_play_the_same_games(folder, expected, workers):
    played = play(folder, PlayContext(workers))
    assert played.summary.digest_text == expected.summary.digest_text
    assert_frame_equal(played.games(), expected.games())


@pytest.mark.parametrize("shard_games", [3, 50])
def test_the_size_of_shards_changes_nothing(folder, expected, shard_games):
    played = play(folder, PlayContext(0, shard_games=shard_games))
    assert len(played.stored_shards.shards) >= 600 / shard_games
    assert played.summary.digest_text == expected.summary.digest_text
    assert_frame_equal(played.counts, expected.counts)
    assert_frame_equal(played.summary.lineups, expected.summary.lineups)
    assert_frame_equal(played.summary.examples, expected.summary.examples)


def test_a_compiled_bot_plays_the_games_of_its_plain_self(folder, expected):
    assert play(folder, PlayContext(0), "compiled.py").summary.digest_text == expected.summary.digest_text


def test_another_seed_gives_another_digest(folder, expected):
    assert play(folder, PlayContext(0), seed="other").summary.digest_text != expected.summary.digest_text


def test_a_drawn_seed_has_128_bits_and_repeats_the_run(tmp_path):
    first = sim.run("216", "hasty", 50, workers=0, results=tmp_path).report()
    again = sim.run("216", "hasty", 50, seed=first["seed"], workers=0, results=tmp_path).report()
    assert len(bytes.fromhex(first["seed"])) == 16
    assert (again["digest"], again["repeatable"]) == (first["digest"], True)
    assert again["run"] != first["run"]


def test_a_script_can_enter_its_own_function(folder, expected, tmp_path):
    call = 'sim.run("chip-trick", [mine, "careful", "random", "lowest"], 600, seed="same", workers=0)'
    main = f'\nif __name__ == "__main__":\n    import sim\n    print({call}.report()["digest"])\n'
    (tmp_path / "script.py").write_text(BOT.format(form="") + main)
    assert run([sys.executable, "script.py"], cwd=tmp_path).stdout.strip() == expected.summary.digest_text
