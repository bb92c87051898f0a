import json
import runpy
import subprocess
import sys

import numpy as np
import pytest

from sim.declare import declaration_of
from sim.engine.play import Fixtures, play_games
from sim.games import game_names, get_game
from sim.players.builtin import inline_policy
from sim.players.templates import write_bot
from tests.games.tables import wins
from tests.support.local_policy import LocalPolicy

FORMS = {"plain": [], "compiled": ["--compiled"], "batch": ["--batch"], "class": ["--class"]}


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_new_bots_pass_the_check_and_beat_random(command, name):
    for form, flags in FORMS.items():
        status, text, _ = command("new", name, f"mine/{form}_bot.py", *flags)
        assert (status, f"alea check mine/{form}_bot.py" in text) == (0, True)
        assert declaration_of(runpy.run_path(f"mine/{form}_bot.py")[f"{form}_bot"]) == (name, form)
    status, text, errors = command("check", "mine")
    assert status == 0, text + errors

    game, games = get_game(name), np.arange(300)
    rules, own = game.options().record(3), np.arange(3) == (games % 3)[:, None]
    for form in ("plain", "batch"):  # the check has compared the compiled bot with the plain one
        policy = LocalPolicy(runpy.run_path(f"mine/{form}_bot.py")[f"{form}_bot"], game, rules)
        policies = [inline_policy(game, "random"), policy]
        shares = wins(play_games(game, rules, "new", Fixtures(games, games, own), policies).outcomes, 3)[own]
        assert shares.mean() - 1 / 3 > 4 * shares.std() / np.sqrt(len(games))


def test_new_bots_pass_ruff_as_it_comes(tmp_path):
    for name in game_names():
        for form in FORMS:
            write_bot(name, tmp_path / f"{form}_{name}.py", form)
    words = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", tmp_path]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("my first-try.py", "my_first_try"),
        ("216.py", "bot_216"),
        ("class.py", "class_bot"),
        ("House.py", "House_bot"),
        ("total.py", "total_bot"),
        ("max.py", "max_bot"),
        ("!.py", "bot_bot"),
        ("賢い.py", "賢い"),
        ("wary/bot.py", "wary"),
    ],
)
def test_a_bot_is_named_after_its_file_as_far_as_python_allows(command, file, name):
    assert json.loads(command("new", "chip-trick", file, "--json")[1])["name"] == name
    assert declaration_of(runpy.run_path(file)[name])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["216", "mine.py"], "exists"),
        (["216", "mine.txt"], "End its name in .py"),
        (["216", "mine.py/other.py"], "Cannot write"),
        (["216", "x" * 100 + ".py"], "Choose another file name"),
        (["chess", "other.py"], "Unknown game"),
        (["216", "other.py", "--batch", "--compiled"], "cannot be both compiled and batch"),
    ],
)
def test_a_refusal_writes_and_overwrites_nothing(command, tmp_path, words, message):
    (tmp_path / "mine.py").write_text("kept")
    status, _, errors = command("new", *words)
    assert (status, message in errors) == (2, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"mine.py": "kept"}
