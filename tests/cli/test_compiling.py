"""What the commands tell an author about compiling."""

import json
import re

import pytest

from sim.studies.check import checking, compiling
from tests.support.bot_files import bot_source, write_bot

NEAREST = "return min(view.legal, key=lambda chip: sum(abs(chip - other) for other in view.unseen))"
REFUSED = "import math\nnow = time.time()\nreturn view.legal[0]"


@pytest.fixture(autouse=True)
def one_table(monkeypatch):
    tables = checking._tables
    monkeypatch.setattr(checking, "_tables", lambda game: list(tables(game))[:1])
    monkeypatch.setattr(compiling, "_LOAD_SECONDS", 600)


@pytest.mark.parametrize(
    "words",
    [
        ("check", "mine.py"),
        ("submit", "mine.py"),
        ("duel", "chip-trick", "mine.py", "random"),
        ("run", "chip-trick", "--bots", "mine.py", "--games", 10, "--workers", 0),
    ],
)
def test_every_command_lists_all_refusals(command, tmp_path, words):
    write_bot(tmp_path, "mine", REFUSED, "import time", form="compiled")
    status, _, errors = command(*words)
    assert status == 2
    assert "mine.py:5 mine cannot be compiled, for 2 reasons" in errors
    assert re.search(r"mine.py:5  import math\n.*top of the file.*\n *Move it there", errors)
    assert re.search(r"mine.py:6  now = time.time\(\)\n.*no `time.time`.*\n *Remove it", errors)


def test_a_long_list_ends_with_the_number_that_did_not_fit(command, tmp_path):
    write_bot(tmp_path, "mine", "import math\n" * 100 + "return 0", form="compiled")
    errors = command("check", "mine.py")[2]
    (left,) = re.findall(r"There are (\d+) more", errors)
    assert errors.count("Move it there.") + int(left) == 100


def test_a_bot_and_the_modules_beside_it_compile_and_agree_with_their_plain_self(command, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "taste.py").write_text(
        "WORTH = {4: -1.5, 9: 2.5}\n"
        "def scores(view):\n    return {chip: WORTH.get(chip, 0) for chip in view.legal}\n"
    )
    body = "scores = taste.scores(view)\nreturn max(scores, key=scores.get)"
    (folder / "bot.py").write_text(bot_source("mine", body, "import taste", form="compiled"))
    status, out, _ = command("check", "mine")
    assert status == 0
    assert "It makes the same moves with and without compiling" in out
    assert "compiled=True" not in out


def test_a_plain_bot_is_told_what_compiling_would_gain(command, tmp_path):
    write_bot(tmp_path, "mine", NEAREST)
    status, out, _ = command("check", "mine.py")
    assert status == 0
    assert re.search(r"[\d.]+ times as fast \([\d.]+ to [\d.]+, from 8 timings of [\d,]+ decisions\)", out)

    trial = json.loads(command("check", "mine.py", "--json")[1])["bots"][0]["if_compiled"]
    assert trial["outcome"] == "same_moves"
    assert trial["speed_up_low"] < trial["speed_up"] < trial["speed_up_high"]
    assert trial["compared"] >= trial["decisions_a_timing"] > 0


@pytest.mark.parametrize(
    ("body", "seconds", "outcome", "said"),
    [
        ("import math\nreturn view.legal[0]", 600, "refused", "It would not compile."),
        ("return view.legal[0 if view.legal[-1] * 2**62 * 4 else -1]", 600, "differs", "other moves"),
        ("return sorted(chip for chip in view.legal)[0]", 0.001, "unfinished", "no time"),
    ],
)
def test_no_gain_is_promised_otherwise_and_the_check_passes(
    command, tmp_path, monkeypatch, body, seconds, outcome, said
):
    monkeypatch.setattr(compiling, "_LOAD_SECONDS", seconds)
    write_bot(tmp_path, "mine", body)
    status, out, _ = command("check", "mine.py")
    assert (status, said in out, "times as fast" in out) == (0, True, False)
    (checked,) = json.loads(command("check", "mine.py", "--json")[1])["bots"]
    assert (checked["if_compiled"]["outcome"], checked["findings"]) == (outcome, [])


def test_a_failing_bot_and_a_submission_are_not_tried_compiled(command, tmp_path):
    write_bot(tmp_path, "wrong", "return 0")
    assert json.loads(command("check", "wrong.py", "--json")[1])["bots"][0]["if_compiled"] is None
    write_bot(tmp_path, "mine")
    assert json.loads(command("submit", "mine.py", "--json")[1])["check"]["if_compiled"] is None
