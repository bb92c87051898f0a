import json

import pytest

from sim.games.dice216.decks.files import read_deck

QUICK = ("--games", "300", "--workers", "0", "--seed", "1")
SWEEP = ("sweep", "216", "--vary", "Target=30,60", "--name", "goal", *QUICK)


def test_a_sweep_is_reported_resumed_and_listed_by_its_name(command):
    status, out, _ = command(*SWEEP, "--json")
    played = json.loads(out)
    assert (status, [variant["rules"]["target"] for variant in played["variants"]]) == (0, [30, 60])
    assert played == json.loads(command("report", "goal", "--json")[1])
    assert played == json.loads(command("resume", "goal", "--json")[1])
    assert json.loads(command("report", "goal.1", "--json")[1]).items() < played["variants"][1].items()
    assert command("report", "goal")[1].endswith(f"{played['verdict']}\n")

    table, listed = command("runs")[1], json.loads(command("runs", "--json")[1])
    assert ("goal (sweep of 2)" in table, "goal.0" in table) == (True, False)
    assert {(run["run"], run["sweep"]) for run in listed["runs"]} == {("goal.0", "goal"), ("goal.1", "goal")}
    assert [(sweep["sweep"], sweep["complete"]) for sweep in listed["sweeps"]] == [("goal", True)]

    for words, message in (
        (SWEEP, "A sweep named 'goal' is already"),
        (("run", "216", "--name", "goal", *QUICK), "A sweep named 'goal' is already"),
        ((*SWEEP, "--name", "goal.1"), "A run named 'goal.1' is already"),
        (("export", "goal", "games.csv"), "such as 'goal.0'"),
        (("report", "gaol"), "Did you mean 'goal'?"),
    ):
        status, _, errors = command(*words)
        assert (status, message in errors) == (2, True), errors


@pytest.mark.parametrize(
    ("words", "messages"),
    [
        ("", ["--vary"]),
        ("--vary encoding=cp1250,cp1252", ["'encoding'"]),
        ("--vary target", ["NAME=VALUE"]),
        ("--vary target=100", ["at least two variants"]),
        ("--vary target=100,,150", ["with single commas"]),
        ("--vary taget=1,2", ["Did you mean 'target'?"]),
        ("--vary target=100,0,x", ["With target=0: Rule target", "With target=x: Rule target"]),
        ("--vary players=2,7,two", ["not 7", "'two' players"]),
        ("--vary players=2,6 --vary starting_help=0,6", ["With players=6, starting_help=6"]),
        ("--vary deck=stand-in,missing.csv", ["no such file"]),
        ("--vary target=1,2 --vary Target=3,4", ["twice"]),
        ("--vary target=1,2 --rule target=3", ["Remove one"]),
        ("--vary players=2,3 --players 2", ["--players and --vary players both set the table size"]),
        (
            "--vary players=2,3 --fixed-seats --bots hasty,hasty",
            ["--fixed-seats and --vary players both set the table size"],
        ),
        ("--vary players=1,2,3,4,5 --vary target=1,2,3,4,5 --vary display=1,2,3", ["75 variants", "most 64"]),
        ("--vary target=1,2 --bots nobody", ["Unknown bot"]),
        ("--vary target=1,2 --workers -1", ["-1 workers"]),
        ("--vary target=1,2 --name ../up", ["cannot be the name"]),
        (f"--vary target=1,2 --name {'n' * 80}", ["Shorten --name"]),
    ],
)
def test_a_bad_sweep_is_refused_before_any_game(command, tmp_path, words, messages):
    status, out, errors = command("sweep", "216", *QUICK, *words.split())
    assert (status, out) == (2, "")
    assert [message for message in messages if message not in errors] == []
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_tune_writes_a_deck_within_the_range_and_leaves_locked_cards_alone(command, tmp_path):
    rows = ["Twins,pair,30,4", "Run,straight,25,4", "Sum,two_make_third,2,4", "Three,triple,6,4"]
    (tmp_path / "mine.csv").write_text("\n".join(["name,kind,points,copies", *rows]))
    (tmp_path / "new.csv").write_text("an earlier try")
    words = ("tune", "216", "--deck", "mine.csv", "--out", "new.csv", "--bots", "tactician", *QUICK)
    status, out, _ = command(*words, "--points", "3-20", "--lock", "run", "--force", "--json")
    tuned, written = json.loads(out), read_deck(tmp_path / "new.csv").objectives
    assert (status, tuned["gained"], tuned["gain_low"] > 0) == (0, True, True)
    assert [card["points"] for card in tuned["cards"]] == [card.points for card in written]
    twins, run, two_make_third, triple = (card.points for card in written)
    assert (3 <= twins < two_make_third < triple, run, triple) == (True, 25, 20)
    assert "Locked, and still far from the average yield: “Run”." in tuned["notes"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.csv", "new.csv"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("216", "--out"),
        ("216 --out taken.csv", "replace it with --force"),
        ("216 --out new.txt", ".csv or .xlsx"),
        ("216 --out nowhere/new.csv", "no folder nowhere"),
        ("chip-trick --out new.csv", "no cards to tune"),
        ("216 --out new.csv --deck taken.csv", "no row names the columns"),
        ("216 --out new.csv --deck stand-in --rule deck=stand-in", "Remove one"),
        ("216 --out new.csv --players 7", "not 7"),
        *(
            (f"216 --out new.csv --points {text}", "a lower and a higher")
            for text in ("9-3", "5", "1-1001", "few")
        ),
    ],
)
def test_a_bad_tuning_is_refused_before_any_game(command, tmp_path, words, message):
    (tmp_path / "taken.csv").write_text("mine")
    status, out, errors = command("tune", *words.split(), *QUICK)
    assert (status, out, message in errors) == (2, "", True), errors
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_report_writes_a_page_and_says_where(command, tmp_path):
    command("run", "216", "--bots", "hasty,random", "--name", "first", *QUICK)
    assert command("report", "first", "--html", "a.html")[:2] == (0, "Wrote the report on first to a.html.\n")
    assert "hasty" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "words",
    [
        "run 216 --rule deck=polish.csv",
        "duel 216 hasty random --rule deck=polish.csv",
        "sweep 216 --vary deck=stand-in,polish.csv",
        "tune 216 --deck polish.csv --lock Ścieżka --out tuned.csv",
    ],
)
def test_each_command_reads_a_deck_in_the_named_encoding_and_shows_its_names(command, tmp_path, words):
    deck = "name;kind;points;copies\nBliźnięta;pair;5;9\nŚcieżka;triple;8;9\n"
    (tmp_path / "polish.csv").write_text(deck, encoding="cp1250")
    status, out, errors = command(*words.split(), "--rule", "encoding=cp1250", *QUICK)
    assert status == 0, errors
    assert "polish.csv was read as Central European (cp1250) text: 'Bliźnięta', 'Ścieżka'." in out
    assert out.count("encoding=") == out.count("such as encoding=cp1250"), "It is shown among the rules."
