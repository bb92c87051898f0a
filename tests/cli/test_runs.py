import json
import sys

import pytest

import sim
from sim.studies.sweep.request import SweepRequest
from sim.tournament.requests import parse_games
from tests.support.processes import alea, run

QUICK = ("--games", "300", "--workers", "0", "--seed", "1")


def test_importing_sim_loads_no_heavy_library():
    script = "import sys, sim, sim.games.dice216, sim.games.chip_trick; print(*sys.modules)"
    loaded = run([sys.executable, "-c", script]).stdout.split()
    assert "sim.games.dice216" in loaded
    assert not {"ray", "polars", "numba", "streamlit"} & set(loaded)


@pytest.mark.slow
def test_json_holds_the_promised_fields_and_report_repeats_it(tmp_path):
    words = ("run", "chip-trick", "--players", "2", "--bots", "random,careful", "--name", "spring", *QUICK)
    played = json.loads(alea(*words, "--json", cwd=tmp_path).stdout)
    assert played == json.loads(alea("report", "spring", "--json", cwd=tmp_path).stdout)
    assert {"mean_rounds", "digest", "play_seconds"} < set(played)
    assert [played[key] for key in ("run", "game", "games", "complete", "seed")] == [
        "spring",
        "chip-trick",
        300,
        True,
        "1",
    ]
    bots = {bot["name"]: bot for bot in played["bots"]}
    assert next(iter(bots)) == "careful"
    assert bots["careful"]["elo_low"] < bots["careful"]["elo"] < bots["careful"]["elo_high"]
    assert [
        bots["careful"][key] for key in ("rank_low", "rank_high", "flag", "games", "faults", "disqualified")
    ] == [1, 1, None, 300, 0, False]
    assert bots["house"]["rank_low"] is None
    assert bots["careful"]["elo"] + bots["random"]["elo"] == pytest.approx(3000)
    assert [seat["seat"] for seat in played["seats"]] == [0, 1, 2]
    assert sum(seat["win_share"] for seat in played["seats"]) == pytest.approx(1)


def test_the_report_leads_with_a_verdict_and_says_that_the_decks_are_stand_ins(command):
    status, out, _ = command("run", "216", "--bots", "thrifty,hasty", "--rule", "Target=50", *QUICK)
    assert status == 0
    assert "216, 2 players, target=50" in out.splitlines()[0]
    assert out.splitlines()[1].startswith("hasty is the strongest")
    assert "(300 games on 150 deals)" in out
    assert "stand-ins" in out


def test_the_json_has_the_findings_that_the_report_tells(command):
    command("run", "chip-trick", "--bots", "planner,ducker", *QUICK, "--games", 6000, "--name", "spring")
    findings = json.loads(command("report", "spring", "--json")[1])["findings"]
    told = [line[2:] for line in command("report", "spring")[1].splitlines() if line.startswith("- ")]
    marked = [f"{each['sentence']} [{each['grade']}; {each['confirmation']}]" for each in findings]
    assert marked == told != []


def test_fixed_seats_keep_their_order_and_flag_the_ratings(command):
    words = (
        "run",
        "chip-trick",
        "--bots",
        "lowest,highest,lowest,random",
        "--fixed-seats",
        "--name",
        "fixed",
    )
    report = json.loads(command(*words, *QUICK, "--json")[1])
    assert {bot["flag"] for bot in report["bots"]} == {"its fixed seat affects its rating"}
    games = sim.open_run("fixed").games().collect()
    assert games["bot"].to_list() == ["lowest", "highest", "lowest", "random"] * 300
    assert games["deal"].n_unique() == 300


def test_games_cut_short_are_counted(command):
    _, out, err = command("run", "216", "--bots", "hasty", "--rule", "max_rounds=2", *QUICK, "--json")
    assert json.loads(out)["endings"]["cut_short"] == 300
    assert "300 games reached max_rounds" in err


def test_runs_lists_the_store_that_the_flag_or_else_the_variable_names(command, tmp_path, monkeypatch):
    assert "no runs" in command("runs")[1]
    monkeypatch.setenv("ALEA_RESULTS", str(tmp_path / "variable"))
    command("run", "216", "--bots", "hasty", "--name", "first", *QUICK)
    command("run", "216", "--bots", "hasty", "--name", "second", *QUICK)
    assert [entry["run"] for entry in json.loads(command("runs", "--json")[1])["runs"]] == ["second", "first"]
    (tmp_path / "variable/runs/second/manifest.json").write_text("{")
    listed = command("runs")[1]
    assert "complete" in listed
    assert "damaged" in listed
    assert "no runs" in command("runs", "--results", tmp_path / "flag")[1]


@pytest.mark.parametrize(
    "text", ["1000000", "1_000_000", "1e6", "1M", "1m", "1,000,000", "1000k", "0.001B", 1e6]
)
def test_ways_to_write_a_million(text):
    assert parse_games(text) == 1_000_000


@pytest.mark.parametrize("text", ["20.000", "20 000", "20\u202f000", "20'000", "20000.0", "20.000k"])
def test_any_countrys_mark_between_the_thousands_is_read(text):
    assert parse_games(text) == 20_000


@pytest.mark.parametrize("text", ["100, 1,000", "100,1,000", "100,1000"])
def test_a_thousand_with_a_comma_is_one_value_to_vary(text):
    assert SweepRequest(game="216", vary={"target": text}).vary == {"target": ["100", "1000"]}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("run chiptrick", "Did you mean 'chip-trick'?"),
        ("run chip-trick --bots carefull", "Did you mean 'careful'?"),
        ("run chip-trick --bots hasty", "hasty plays 216, not chip-trick"),
        ("run chip-trick --bots missing.py", "missing.py: there is no such file"),
        ("run chip-trick --bots ~draft.py", "~draft.py: there is no such file"),
        ("run 216 --rule deck=~draft.csv", "~draft.csv"),
        ("report spring --results ~nobody-has-this-name", "no runs"),
        ("run chip-trick --bots ,", "names no bot"),
        ("run chip-trick --bots all", "No bots are registered"),
        ("run chip-trick --rule limt=20", "Did you mean 'limit'?"),
        ("run chip-trick --rule limit", "NAME=VALUE"),
        ("run chip-trick --rule limit=20 --rule limit=22", "twice"),
        ("run chip-trick --rule tiles_to_win=21", "less than or equal to 20"),
        ("run chip-trick --rule all_bust=middle", "'highest' or 'lowest'"),
        ("run 216 --rule starting_help=16", "the help deck has 30"),
        ("run 216 --rule deck=missing.csv", "missing.csv"),
        ("run chip-trick --players 5", "2 to 4 players, not 5"),
        ("run 216 --players 0", "1 to 6 players, not 0"),
        ("run 216 --players two", "--players"),
        ("run chip-trick --fixed-seats --bots random", "2 to 4 players, not 1"),
        ("run 216 --fixed-seats --bots random,hasty --players 3", "seats 2 bots"),
        ("run 216 --fixed-seats", "needs --bots"),
        *(
            (f"run 216 --games {games}", "--games cannot be")
            for games in ("0", "-5", "1.5", "many", "nan", "1e999999999", "1kk")
        ),
        ("run 216 --workers -1", "-1 workers"),
        ("run 216 --move-time 0", "--move-time"),
        ("run 216 --mean-time nan", "--mean-time"),
        *(
            (f"run 216 --name {name}", "cannot be the name of a run")
            for name in ("../up", "/tmp/x", "a/b", "a\\b", "..", "x" * 300)
        ),
        ("run 216 --gmes 5", "--games"),
        ("run 216 --zzz", "--zzz. See"),
        ("report spring", "no runs"),
        ("resume ../spring", "cannot be the name of a run"),
        ("rnu", "run"),
    ],
)
def test_bad_input_gets_one_line_and_writes_no_run(command, tmp_path, words, said):
    status, out, err = command(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert said in err
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_name_that_is_taken_overwrites_nothing(command, tmp_path):
    command("run", "216", "--bots", "hasty", "--name", "spring", *QUICK)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    status, _, err = command("run", "chip-trick", "--name", "spring", *QUICK)
    assert (status, err.count("\n")) == (2, 1)
    assert "already" in err
    assert before == {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert "Did you mean 'spring'?" in command("report", "sprnig")[2]


@pytest.mark.parametrize("store", ["file", "file/below"])
def test_a_store_that_cannot_be_written_is_named(command, tmp_path, store):
    (tmp_path / "file").write_text("mine")
    status, _, err = command("run", "216", "--results", store, *QUICK)
    assert (status, err.count("\n")) == (2, 1)
    assert str(tmp_path / "file") in err
    assert (tmp_path / "file").read_text() == "mine"
