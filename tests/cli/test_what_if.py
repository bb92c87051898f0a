import json

import pytest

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
        ("--vary target", ["NAME=VALUE"]),
        ("--vary target=100", ["at least two variants"]),
        ("--vary target=100,,150", ["one comma between"]),
        ("--vary taget=1,2", ["Did you mean 'target'?"]),
        ("--vary target=100,0,x", ["With target=0: Rule target", "With target=x: Rule target"]),
        ("--vary players=2,7,two", ["not 7", "'two' players"]),
        ("--vary players=2,6 --vary starting_help=0,6", ["With players=6, starting_help=6"]),
        ("--vary deck=stand-in,missing.csv", ["no such file"]),
        ("--vary target=1,2 --vary Target=3,4", ["twice"]),
        ("--vary target=1,2 --rule target=3", ["Drop one"]),
        ("--vary players=2,3 --players 2", ["--players sets the table size"]),
        ("--vary players=2,3 --fixed-seats --bots hasty,hasty", ["--fixed-seats sets the table size"]),
        ("--vary players=1,2,3,4,5 --vary target=1,2,3,4,5 --vary display=1,2,3", ["75 variants", "most 64"]),
        ("--vary target=1,2 --bots nobody", ["Unknown bot"]),
        ("--vary target=1,2 --workers -1", ["-1 workers"]),
        ("--vary target=1,2 --name ../up", ["cannot name"]),
        (f"--vary target=1,2 --name {'n' * 80}", ["Shorten --name"]),
    ],
)
def test_a_bad_sweep_is_refused_before_any_game(command, tmp_path, words, messages):
    status, out, errors = command("sweep", "216", *QUICK, *words.split())
    assert (status, out) == (2, "")
    assert [message for message in messages if message not in errors] == []
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
