import json
import re
import shutil
import subprocess

import polars as pl
import pytest

import sim
from sim.replay.replayer import OUTPUT_A_DECISION, Replayer
from sim.store import Store
from sim.store.runs import RunFolder
from tests.support.bot_files import write_bot
from tests.support.processes import ALEA
from tests.support.waiting import PATIENCE_SECONDS

BOTS = """\
import random
from sim import bot

calls = 0


@bot("chip-trick")
def chatty(view, rng):
    print("secret", view.hand, rng.random(), random.random(), "\\x1b[2J")
    print("x" * 5000 * (view.round == 2))
    return random.choice(view.legal)


@bot("chip-trick")
def clumsy(view, rng):
    share = 1 / (view.round - 2)
    return view.legal[0]


@bot("chip-trick")
def tiring(view, rng):
    global calls
    calls += 1
    if calls == 200:  # more than one game asks of it
        raise RuntimeError("tired")
    return view.legal[0]


@bot("chip-trick")
def moody(view, rng):
    global calls
    calls += 1
    return view.legal[0] if calls > 30 else None
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replays")
    (file := folder / "bots.py").write_text(BOTS)
    for name, seated, games in (("spring", ("chatty", "clumsy"), 3), ("state", ("tiring", "moody"), 40)):
        bots = [*(f"{file}:{bot}" for bot in seated), "random"]
        sim.run(
            "chip-trick", bots, games=games, seed=1, fixed_seats=True, name=name, workers=0, results=folder
        )
    file.unlink()  # a replay uses the run's own copy
    return folder


@pytest.fixture
def replay(command, store):
    return lambda *words, results=store: command("replay", *words, "--results", results)


@pytest.fixture(scope="module")
def game(store):
    with Replayer(RunFolder.open(Store(store), "spring")) as replayer:
        return replayer.replay(1)


def test_a_game_is_told_with_its_prints_its_fault_and_its_stored_end(replay, store):
    status, text, _ = replay("spring", 1)
    stored = sim.open_run("spring", results=store).games().filter(game=1).collect()
    assert status == 0
    assert re.search(r"\d+  \w+ takes (red|blue) \d+ and banks it\.", text)
    assert "clumsy faults, exception: bots.py:16 ZeroDivisionError" in text
    assert "!     share = 1 / (view.round - 2)" in text
    assert "| secret (" in text
    assert "\x1b" not in text
    assert text.endswith("Tiles: chatty {}, clumsy {}, random {}.\n".format(*stored["score"]))


def test_prints_belong_to_their_decision_and_are_capped(game):
    own = [step for step in game.steps if step.seat == 0 and step.is_decision]
    for step in own:
        assert step.output.startswith(f"secret {step.before.view().hand} {sim.Rng._keyed(step.key).random()}")
    assert OUTPUT_A_DECISION <= max(len(step.output) for step in own) < OUTPUT_A_DECISION + 10


def test_a_seat_that_has_forfeited_decides_no_more(game):
    decisions = [step for step in game.steps if step.seat == 1 and step.is_decision]
    assert [bool(step.fault) for step in decisions] == [False] * (len(decisions) - 1) + [True]
    assert decisions[-1].before["round"] == 2


def test_a_seat_sees_no_other_hand_print_fault_or_choice(replay):
    status, text, _ = replay("spring", 1, "--seat", 2, "--json")
    told = json.loads(text)
    assert status == 0
    assert not re.search("secret|ZeroDivision|(chatty|clumsy) (is dealt|totals)", text)
    assert "random is dealt" in text
    assert {step["seat"] for step in told["steps"] if step["decision"] or step["legal"]} == {2}


def test_a_move_is_told_with_its_round_so_far_and_nothing_later(replay, game):
    first, last = game.round_starts[1], game.round_starts[2] - 1
    told = json.loads(replay("spring", 1, "--move", last, "--json")[1])
    assert [step["words"] for step in told["steps"]] == [step.words for step in game.steps[first - 1 : last]]
    assert told["opening"] == list(game.steps[first - 2].sequel[-4:])
    assert (told["up_to_move"], told["steps"][-1]["sequel"], told["closing"]) == (last, [], [])

    text = replay("spring", 1, "--move", first, "--seat", 2)[1]
    assert re.findall(r"Round \d|\w+ is dealt", text) == ["Round 2", "random is dealt"]
    assert text.endswith(f"That was move {first} of {len(game.steps)}.\n")


def test_a_fault_that_does_not_recur_is_injected(replay, store):
    faults = sim.open_run("state", results=store).games().filter("fault").collect()
    index = faults.filter(bot="tiring")["game"].item()
    with Replayer(RunFolder.open(Store(store), "state")) as replayer:
        again = replayer.replay(index)
    (fault,) = [step.fault for step in again.steps if step.fault and step.seat == 0]
    assert "RuntimeError: tired (as recorded; it did not happen this time)" in fault.message
    assert again.outcome.faults[0] == again.record.outcome.faults[0]


def test_a_bot_that_does_not_repeat_itself_fails_the_replay_and_the_export(replay, command, store, tmp_path):
    games = sim.open_run("state", results=store).games().collect()
    index = games.filter(~pl.col("fault"), bot="moody")["game"][0]
    status, _, errors = replay("state", index)
    assert (status, "moody does not repeat itself" in errors) == (1, True)
    status, _, errors = command("export", "state", "moves.csv", "--moves", index, "--results", store)
    assert (status, "does not repeat itself" in errors, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([3], "from 0 to 2"),
        ([-1], "from 0 to 2"),
        (["last"], "INDEX"),
        (["0-50"], "one game's number, such as 0, not '0-50'. For several games, use `alea export"),
        ([0, "--seat", 3], "no player in seat 3"),
        ([0, "--debug", 9999], "no decision 9999. The nearest"),
        ([0, "--move", 0], "no move 0. Give --move a number from 1 to "),
        ([0, "--move", 9999], "no move 9999"),
        ([0, "--move", 1, "--debug", 1], "Remove --move"),
        ([0, "--bot", "a.py"], "--bot needs --debug"),
        ([0, "--debug", 1, "--json"], "Remove --json"),
    ],
)
def test_bad_input_is_refused_in_one_line(replay, words, message):
    status, text, errors = replay("spring", *words)
    assert (status, text, errors.count("\n")) == (2, "", 1)
    assert message in errors


@pytest.mark.parametrize(
    ("pattern", "change", "message"),
    [
        ("shards/*", lambda content: content[:-1], "damaged shard"),
        ("shards/*", None, "has not been played"),
        ("bots/*/bots.py", lambda content: content + b"#", "was changed or deleted"),
        (
            "manifest.json",
            lambda text: text.replace(b'"rules_version": ', b'"rules_version": 9'),
            "of the rules",
        ),
    ],
)
def test_a_run_that_cannot_be_replayed_says_why(replay, store, tmp_path, pattern, change, message):
    for path in shutil.copytree(store / "runs/spring", tmp_path / "runs/spring").glob(pattern):
        path.write_bytes(change(path.read_bytes())) if change else path.unlink()
    status, _, errors = replay("spring", 0, results=tmp_path)
    assert (status, message in errors) == (2, True)


def debugged(store, step, typed, *more):
    words = [ALEA, "replay", "spring", "1", "--results", store, "--debug", str(step.number), *more]
    done = subprocess.run(words, input=typed, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert done.returncode == 0, done.stderr
    assert "unconfined" in done.stderr
    return done.stdout


def test_pdb_stops_inside_the_bot_with_the_same_view_and_luck_and_without_ray(store, game):
    step = [step for step in game.steps if step.seat == 0 and step.is_decision][3]
    text = debugged(store, step, "p view.history\np 'ray' in __import__('sys').modules\nc\n")
    assert "bots.py(9)chatty()" in text
    assert f"(Pdb) {step.before.view().history}\n(Pdb) False\n" in text
    assert step.output.partition(" \\x1b")[0] in text
    assert f"chatty returned {step.move}: it " in text


def test_an_edited_bot_is_debugged_in_the_same_position_down_to_its_exception(store, game, tmp_path):
    (edited := tmp_path / "edited.py").write_text(BOTS.replace("share = 1 /", "edit = 41; share = 1 /"))
    step = next(step for step in game.steps if step.fault)
    text = debugged(store, step, "c\np edit + 1, view.round\nq\n", "--bot", edited)
    assert "edited.py(16)clumsy()" in text
    assert "ZeroDivisionError" in text
    assert "(Pdb) (42, 2)" in text


def test_an_exit_and_a_disqualification_are_replayed_as_recorded(replay, tmp_path):
    quitter = write_bot(tmp_path, "quitter", "os._exit(3)", top="import os")
    run = sim.run(
        "chip-trick", [quitter, "random"], 12, fixed_seats=True, name="gone", workers=0, results=tmp_path
    )
    kinds = run.games().filter(seat=0).collect()["fault_kind"].to_list()
    for kind, said in (("exit", "exit status 3"), ("disqualified", "was disqualified by then")):
        status, text, _ = replay("gone", kinds.index(kind), results=tmp_path)
        assert status == 0
        assert said in text


def test_the_end_of_a_replay_names_no_winner_that_forfeited(tmp_path):
    bots = [write_bot(tmp_path, "mute", "return None"), "random", "random"]
    games = sim.run("chip-trick", bots, 20, seed=1, workers=0, name="a", results=tmp_path).games().collect()
    topped = games.filter("fault", pl.col("score") == pl.col("score").max().over("game"))["game"][0]
    with Replayer(RunFolder.open(Store(tmp_path), "a")) as replayer:
        again = replayer.replay(topped)
    assert list(again.end.winners) == games.filter(pl.col("win") > 0, game=topped)["seat"].to_list()
    assert again.end.winners != again.steps[-1].after.winners
    headline = again.outcome.verdict(again.names, "tiles").headline
    assert headline == "random wins. mute[0] and mute[1] forfeited, and cannot win"


def test_a_replay_calls_a_card_by_its_designers_name(replay, tmp_path):
    (tmp_path / "mine.csv").write_text("name,kind,total,points,copies\nLucky,sum_is,7,9,9\n")
    sim.run(
        "216",
        "hasty",
        1,
        seed=1,
        workers=0,
        name="a",
        rules={"deck": tmp_path / "mine.csv"},
        results=tmp_path,
    )
    status, text, _ = replay("a", 0, results=tmp_path)
    assert (status, text.count('"Lucky" (sum 7, 9 points)')) == (0, text.count("sum 7"))
    assert 'claims "Lucky"' in text
