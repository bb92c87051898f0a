import csv
import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from sim.errors import AleaError
from sim.reports import export
from sim.reports.export import export_run, parse_indexes
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, start_run
from tests.support.plans import plan_run


@pytest.fixture(scope="module")
def solo(tmp_path_factory):
    store = tmp_path_factory.mktemp("store")
    plan = plan_run("216", "hasty,thrifty", Store(store), games=60, players=1, seed=3)
    return start_run(plan, Store(store), "solo", PlayContext(workers=0, shard_games=20))


def written(results, file, moves=None, replace=False):
    rows = export_run(results, file, moves=moves, replace=replace)
    frame = pl.read_parquet(file) if file.suffix == ".parquet" else pl.read_csv(file)
    assert rows == len(frame)
    return frame


@pytest.mark.parametrize("name", ["games.parquet", "games.CSV"])
def test_a_file_holds_every_game_and_seat_in_order(solo, tmp_path, monkeypatch, name):
    monkeypatch.setattr(export, "_GAMES_AT_ONCE", 7)
    assert len(solo.stored_shards.shards) > 1
    assert_frame_equal(written(solo, tmp_path / name), solo.games().collect())


@pytest.mark.parametrize("name", ["moves.parquet", "moves.csv"])
def test_chosen_games_are_written_move_by_move(solo, tmp_path, monkeypatch, name):
    monkeypatch.setattr(export, "_REPLAYS_AT_ONCE", 2)
    moves = written(solo, tmp_path / name, "59, 19-21,20")
    stored = solo.games().filter(pl.col("game").is_in([19, 20, 21, 59])).collect()
    assert (
        moves.select("game", "seat", "bot")
        .unique()
        .sort("game", "seat")
        .equals(stored["game", "seat", "bot"])
    )
    rounds = moves.group_by("game", maintain_order=True).agg(pl.col("round").max())["round"]
    assert rounds.to_list() == stored.filter(seat=0)["rounds"].to_list()
    house = moves.filter(bot="house")
    assert house["words"].str.starts_with("house takes").all()
    assert not house["decision"].any()


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *(
            (name, f"'{name}")
            for name in ("=1+1/a", "+a", "-a", "@a", "\t=1", "TRUE", "false", "1e5", "Mar1")
        ),
        *((name, name) for name in ("truest", "_private", "marble", "賢い", 'a";=1')),
    ],
)
def test_a_name_stays_text_in_a_spreadsheet_and_whole_in_parquet(solo, tmp_path, monkeypatch, name, cell):
    monkeypatch.setattr(solo, "names", [name, name, "house"])
    assert written(solo, tmp_path / "games.parquet")["bot"][0] == name
    written(solo, tmp_path / "games.csv")
    lines = (tmp_path / "games.csv").read_text("utf-8").splitlines()
    assert next(csv.DictReader(lines))["bot"] == cell
    assert lines[0].startswith("\ufeff") != name.isascii()


def test_a_file_is_replaced_only_when_asked(solo, tmp_path):
    (file := tmp_path / "games.csv").write_text("kept")
    with pytest.raises(AleaError, match="`force`"):
        written(solo, file)
    with pytest.raises(AleaError, match="no game 60"):
        written(solo, file, "3,60", replace=True)
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "kept")
    assert len(written(solo, file, replace=True)) == 120


def test_a_bad_place_is_refused(solo, tmp_path):
    (tmp_path / "folder.csv").mkdir()
    for file, message in {
        tmp_path / "games.xlsx": "End its name in",
        tmp_path / "absent/games.csv": "no folder",
        tmp_path / "folder.csv": "is a folder",
        solo.folder.shard_path(solo.stored_shards.shards[0]): "the store's own files",
    }.items():
        with pytest.raises(AleaError, match=message):
            written(solo, file, replace=True)


def test_a_damaged_run_writes_nothing_and_an_unplayed_one_its_columns(solo, tmp_path):
    copy = shutil.copytree(solo.folder.path, tmp_path / "runs/solo")
    next(copy.glob("shards/*")).write_bytes(b"")
    with pytest.raises(AleaError, match="damaged"):
        written(Results(RunFolder(Store(tmp_path), "solo")), tmp_path / "games.csv")
    assert list(tmp_path.iterdir()) == [tmp_path / "runs"]
    shutil.rmtree(copy / "shards")
    (copy / "summary.zip").unlink()
    for name in ("games.csv", "games.parquet"):
        assert written(Results(RunFolder(Store(tmp_path), "solo")), tmp_path / name).shape == (0, 9)


@pytest.mark.parametrize("text", ["", "3,", "-1", "5-3", "1-2-3", "all", "0-99999999999"])
def test_a_bad_list_of_games_is_refused(text):
    with pytest.raises(AleaError, match="`moves`"):
        parse_indexes(text)
