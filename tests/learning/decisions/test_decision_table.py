import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import sim
from sim.errors import AleaError
from sim.games.chip_trick.chips import lined_up
from sim.learning.decisions import columns, replaying, table
from sim.learning.decisions.choice import Choice
from sim.replay.replayer import Replayer
from sim.stats.estimates import cells
from sim.tournament.play import retracing
from tests.docs.blocks import page
from tests.support.decisions import from_replays

TESTS = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def everything(chips):
    return chips.decisions().collect()


@pytest.fixture
def batches(monkeypatch):
    """The games that were played again."""
    found, play = [], replaying.Replaying._play
    monkeypatch.setattr(
        replaying.Replaying, "_play", lambda self, games: found.extend(games.numbers) or play(self, games)
    )
    return found


def copy_of(run, store):
    return shutil.copytree(run._results.folder.path, store / "runs/run")


@pytest.mark.parametrize("name", ["deck", "four", "house", "solo"])
def test_rows_hold_the_views_of_the_replays_in_runs_of_the_first_release(name, tmp_path):
    run = sim.open_run(name, results=shutil.copytree(TESTS / "store/format_1", tmp_path / "store"))
    found = run.decisions(games=2)
    assert json.dumps(found.collect().to_dicts(), sort_keys=True) == json.dumps(
        from_replays(run, range(2)), sort_keys=True
    )
    assert found.collect().schema == found.collect_schema()


def test_a_game_without_batch_views_has_a_table_but_no_observations(played, monkeypatch):
    monkeypatch.setenv("ALEA_GAMES", str(TESTS / "games/close_call"))
    run = played("close-call", "random,steady", 4)
    assert run.decisions(games=4).collect().to_dicts() == from_replays(run, range(4))
    with pytest.raises(AleaError, match=r"features\.py"):
        run.decisions(observations=True)


def test_each_bot_has_as_many_rows_as_the_run_counted_decisions(chips, everything):
    assert dict(everything["bot"].value_counts().rows()) == dict(
        chips.leaderboard()["bot", "decisions"].rows()
    )
    assert everything.columns[:5] + everything.columns[-3:] == [
        *("game", "seat", "bot", "decision", "legal", "move", "win", "score")
    ]


def test_the_size_of_the_pieces_changes_nothing(chips, everything, monkeypatch):
    monkeypatch.setattr(retracing, "_ROWS_AT_ONCE", 300)
    monkeypatch.setattr(table, "_FRAME_BYTES", 200_000)
    monkeypatch.setattr(replaying, "_MOST_GAMES", 4)
    assert_frame_equal(chips.decisions().collect(), everything)


@pytest.mark.parametrize(
    ("games", "numbers"),
    [
        (0, []),
        (np.int64(4), range(4)),
        (10**30, range(1000)),
        ([], []),
        ([70, 3, 3], [3, 70]),
        (range(28, 33), range(28, 33)),
        (range(80, 0, -40), [40, 80]),
        (np.array([5]), [5]),
    ],
)
def test_only_chosen_games_with_a_chosen_bot_are_played(chips, everything, batches, games, numbers):
    expected = everything.filter(pl.col("game").is_in(list(numbers)), bot="ducker")
    assert_frame_equal(chips.decisions("ducker", games).collect(), expected)
    assert batches == expected["game"].unique().sort().to_list()


def test_a_query_costs_only_its_rows_and_fields(chips, everything, batches, monkeypatch):
    monkeypatch.setattr(columns, "FieldColumn", lambda *_: pytest.fail("a field was calculated"))
    assert_frame_equal(chips.decisions().select("move").head(7).collect(), everything["move",].head(7))
    assert 0 < len(batches) < 30


@pytest.mark.parametrize(
    "query",
    [
        lambda rows: rows.filter("taking", bot="random").select("legal").head(9),
        lambda rows: rows.head(300).filter("taking"),
        lambda rows: rows.select(pl.len()),
        lambda rows: rows.select("score", "game").tail(3),
    ],
)
def test_a_query_gives_what_it_would_on_the_whole_table(chips, everything, query):
    assert_frame_equal(query(chips.decisions()).collect(), query(everything))


@pytest.mark.parametrize(("game", "bots"), [("chip-trick", "careful,random"), ("216", "hasty,random")])
def test_observations_are_the_games_features(played, game, bots):
    run = played(game, bots, 2, players=2)
    with Replayer(run._results.folder) as replayer:
        rows = [step.before.row() for step in replayer.replay(0).steps if step.is_decision]
        views = [replayer.game.batch_views(row, replayer._rules) for row in rows]
    expected = np.concatenate([*map(replayer.game.module("features").features, views)])
    found = run.decisions(games=1, observations=True).collect()["observation"]
    assert found.dtype == pl.Array(pl.Float32, expected.shape[1])
    assert np.array_equal(found.to_numpy(), expected)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"bot": "duker"}, "Did you mean 'ducker'"),
        *(({"bot": bot}, "`bot` cannot be") for bot in (3, [], ["ducker", None])),
        *(({"games": games}, "`games` cannot be") for games in (-1, True, 2.5, "10", [1.0], [[1]])),
        ({"games": [-1]}, "no game -1"),
        ({"games": range(10**20)}, "no game 9999"),
        ({"observations": "yes"}, "`observations` cannot be"),
    ],
)
def test_a_bad_choice_is_refused_at_once(chips, choice, message):
    with pytest.raises(AleaError, match=message):
        chips.decisions(**choice)


def test_a_damaged_shard_spoils_only_its_own_games_and_an_unfinished_run_gives_what_it_has(
    chips, everything, tmp_path
):
    folder = copy_of(chips, tmp_path)
    (last := max(folder.glob("shards/*"))).write_bytes(b"")
    run = sim.open_run("run", results=tmp_path)
    assert_frame_equal(run.decisions(games=3).collect(), everything.filter(pl.col("game") < 3))
    with pytest.raises(AleaError, match=r"damaged.*alea resume"):
        run.decisions()
    for file in (last, folder / "summary.zip"):
        file.unlink()
    run = sim.open_run("run", results=tmp_path)
    expected = everything.filter(pl.col("game") < run.report()["games"])
    assert_frame_equal(run.decisions().collect(), expected)
    with pytest.raises(AleaError, match=r"Game 89 .* not been played"):
        run.decisions(games=[0, 89])


@pytest.fixture
def export(chips, command):
    return lambda *words: command("export", "run", *words, "--results", chips._results.folder.store)


def test_a_csv_file_has_nested_values_as_json(chips, export):
    choices = "--bot", "ducker,random", "--bot", "careful", "--games", "3,10-11", "--observations"
    status, text, _ = export("some.csv", "--decisions", *choices, "--json")
    expected = chips.decisions(["ducker", "random", "careful"], [3, 10, 11], True).collect()
    assert (status, json.loads(text)) == (0, {"run": "run", "file": "some.csv", "rows": len(expected)})
    nested = [name for name, dtype in expected.schema.items() if dtype.is_nested()]
    decoded = {name: [*map(json.loads, pl.read_csv("some.csv")[name])] for name in nested}
    found = pl.read_csv("some.csv").with_columns(pl.DataFrame(decoded, expected[nested].schema))
    assert_frame_equal(found.cast(expected.schema), expected)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--decisions --moves 1", "Remove one"),
        ("--bot ducker", "--bot works only with --decisions"),
        ("--decisions --games 10k", "--games cannot hold '10k'"),
        ("--decisions --games 0-99999999999", "Give --games from 0 to"),
        ("--decisions --bot house", "Unknown bot 'house'"),
    ],
)
def test_a_bad_export_writes_nothing(export, tmp_path, words, message):
    status, _, errors = export("some.csv", *words.split())
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert message in " ".join(errors.split())


def test_the_manuals_recount_of_an_exported_file_equals_the_labs_tally(chips, everything, export):
    assert export("study.parquet", "--decisions")[0] == 0
    assert_frame_equal(pl.read_parquet("study.parquet"), everything)
    (recount,) = (block.text for block in page("decisions.md").blocks if "hands = " in block.text)
    exec(recount, names := {"pl": pl})
    tally = cells(chips._results.counts, "hand_tile").filter(a=-1)
    found = {tuple(hand): (tiles, rounds) for hand, rounds, tiles, _ in names["hands"].rows()}
    assert found == {
        lined_up(line, 4): (tiles, rounds) for line, tiles, rounds in tally["b", "x", "n"].rows()
    }
    assert len(found) > 100


def test_the_walk_gives_each_decisions_place_in_the_log_and_the_key_of_its_rng(chips):
    folder = chips._results.folder
    with replaying.Replaying(folder) as again, Replayer(folder) as replayer:
        ((games, logs),) = again.logs(Choice(chips._results, None, [50]).games())
        steps = [step for step in replayer.replay(50).steps if step.is_decision]
    wanted = np.ones(games.bots.shape, bool)
    ((_, places),) = retracing.retrace(
        replayer.game, replayer._rules, folder.manifest.seed, games, logs, wanted
    )
    assert places[["earlier", "key"]].tolist() == [(step.number - 1, step.key) for step in steps]
