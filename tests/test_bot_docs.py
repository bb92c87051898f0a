"""The tutorials run as they are written, and the reference leaves nothing out."""

import importlib
import inspect
import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

from sim import Rng
from sim.engine.sample import sample_rows
from sim.games import game_names, get_game
from tests.cli.conftest import command  # noqa: F401

DOCS = Path(__file__).parents[1] / "docs"
TUTORIAL, REFERENCE = ((DOCS / name).read_text("utf-8") for name in ("bots.md", "views.md"))


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def section(text, title):
    return text.split(f"\n## {title}\n")[1].split("\n## ")[0]


@pytest.fixture
def examples(tmp_path, monkeypatch):
    """Each Python block, in the file that its first line names."""
    files = {re.match(r"# (\w+\.py)\n", code)[1]: code for code in blocks(TUTORIAL + REFERENCE, "python")}
    for name, code in files.items():
        (tmp_path / name).write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    yield [tmp_path / name for name in files]
    for name in files:
        sys.modules.pop(name.removesuffix(".py"), None)


def test_the_examples_load_and_their_tests_pass(examples):
    names = [runpy.run_path(file) for file in examples]
    tests = [value for found in names for name, value in found.items() if name.startswith("test_")]
    assert len(tests) == 4
    for test in tests:
        test()


@pytest.mark.parametrize("title", ["Tutorial: 12 Chip Trick", "Tutorial: 216"])
def test_a_tutorial_works_and_each_duel_in_it_is_won(command, examples, title):  # noqa: F811
    for line in "".join(blocks(section(TUTORIAL, title), "sh")).splitlines():
        words = shlex.split(line)[1:]
        if words[0] == "check":  # the tests of `alea new` check these very files
            continue
        is_duel = words[0] == "duel"
        quickly = ["--seed", 1, "--precision", 150, "--games", 2000, "--json"]
        status, text, errors = command(*words, *quickly * is_duel)
        assert status == 0, line + text + errors
        assert not is_duel or '"verdict": "better"' in text, line + text


def test_the_batch_example_passes_the_check(command, examples):  # noqa: F811
    assert command("check", "coin.py")[0] == 0


@pytest.mark.parametrize("name", game_names())
def test_the_reference_lists_every_field_column_and_public_name(name):
    def quoted_in(*titles):
        return set(re.findall(r"`(\w+)", "".join(section(REFERENCE, title) for title in titles)))

    game = get_game(name)
    package, views = importlib.import_module(game.package), game.module("view")
    records = [views.Rules, views.Event, *(getattr(package, public) for public in package.__all__)]
    parts = {field for record in records for field in getattr(record, "_fields", ())}
    assert {*package.__all__, *game.view._fields, *parts} <= quoted_in(game.title)
    rules = game.options().record(2)
    columns = game.batch_views(sample_rows(game, rules, 2, 1), rules).dtype.names
    assert set(columns) <= quoted_in("Batch views") | set(game.view._fields)
    assert set(inspect.signature(package.make_view).parameters) <= quoted_in("Views by hand")
    assert {method for method in vars(Rng) if not method.startswith("_")} <= quoted_in("`rng`")
