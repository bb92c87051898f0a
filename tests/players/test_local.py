import runpy

import pytest

from sim.engine.faults import FaultKind
from sim.players.local import ask_here
from tests.players.table import GAME, KEYS, RULES, ask, at_rows, rows, source
from tests.support.local_policy import LocalPolicy


def imported(tmp_path, text):
    (tmp_path / "mine.py").write_text(text)
    return runpy.run_path(str(tmp_path / "mine.py"))["mine"]


def local(tmp_path, text):
    return LocalPolicy(imported(tmp_path, text), GAME, RULES)


def ask_one_by_one(bot):
    return [ask_here(bot, GAME, RULES, rows()[at : at + 1], KEYS[at]) for at in range(40)]


@pytest.mark.parametrize("form", ["plain", "compiled", "batch"])
def test_a_bot_has_the_same_faults_here_as_in_a_host(tmp_path, table, form):
    text = at_rows([3], "raise ValueError('no idea')", form=form)
    _, faults = ask(local(tmp_path, text))
    assert faults == ask(table.host(text))[1]
    assert faults[3].kind == FaultKind.EXCEPTION


def test_global_draws_are_the_same_here_as_in_a_host(tmp_path, table):
    text = source("return __import__('random').choice(view.legal)")
    in_a_host = ask(table.host(text))
    assert ask(local(tmp_path, text)) == in_a_host
    assert (ask_one_by_one(imported(tmp_path, text)), {}) == in_a_host


@pytest.mark.parametrize("form", ["plain", "compiled", "batch"])
def test_an_exception_can_be_let_through_to_a_debugger(tmp_path, form):
    bot = imported(tmp_path, at_rows([3], "raise KeyError", form=form))
    with pytest.raises(KeyError):
        ask_one_by_one(bot)
