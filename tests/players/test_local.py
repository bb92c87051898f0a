import runpy

import pytest

from sim.engine.faults import FaultKind
from sim.players.local import LocalPolicy
from tests.players.table import GAME, RULES, ask, at_rows, source


def local(tmp_path, text, **options):
    (tmp_path / "mine.py").write_text(text)
    return LocalPolicy(runpy.run_path(str(tmp_path / "mine.py"))["mine"], GAME, RULES, **options)


@pytest.mark.parametrize("form", ["plain", "compiled", "batch"])
def test_a_bot_has_the_same_faults_here_as_in_a_host(tmp_path, table, form):
    text = at_rows([3], "raise ValueError('no idea')", form=form)
    _, faults = ask(local(tmp_path, text))
    assert faults == ask(table.host(text))[1]
    assert faults[3].kind == FaultKind.EXCEPTION


@pytest.mark.parametrize("propagate", [False, True])
def test_global_draws_are_the_same_here_as_in_a_host(tmp_path, table, propagate):
    text = source("return __import__('random').choice(view.legal)")
    assert ask(local(tmp_path, text, propagate=propagate)) == ask(table.host(text))


@pytest.mark.parametrize("form", ["plain", "compiled", "batch"])
def test_an_exception_can_be_let_through_to_a_debugger(tmp_path, form):
    policy = local(tmp_path, at_rows([3], "raise KeyError", form=form), propagate=True, as_plain=True)
    with pytest.raises(KeyError):
        ask(policy)
