"""Translated code works out what plain Python does, on real positions."""

import pickle
import subprocess
import sys

import pytest
from numba.core.runtime import _nrt_python, rtsys

from sim import Rng
from sim.engine.jit.decisions import compile_decision
from sim.engine.jit.translate.syntax.program import Program
from sim.engine.sample import sample_rows
from sim.games import game_names, get_game
from sim.players.builtin import builtins
from tests.engine.jit.translate import probes

pytestmark = pytest.mark.slow

LOADER = """
import pickle, sys
from sim.engine.jit.decisions import load_decision
blob, rows, rules = pickle.load(sys.stdin.buffer)
decision = load_decision(blob)
for index in range(len(rows)):
    decision.call(rows, index, rules, index)
assert "sim.engine.jit.translate.syntax.program" not in sys.modules
"""


def outcome(capsys, function, *arguments):
    try:
        result = function(*arguments)
    except Exception as error:
        result = type(error)
    return result, capsys.readouterr().out.splitlines()


@pytest.mark.parametrize(
    ("name", "probe"),
    [
        ("chip-trick", probes.generators),
        ("chip-trick", probes.keys),
        ("chip-trick", probes.tables),
        ("chip-trick", probes.constants),
        ("216", probes.library),
    ],
)
def test_it_prints_what_plain_python_does_frees_its_memory_and_loads_in_a_new_process(name, probe, capsys):
    game = get_game(name)
    decision = compile_decision(probe, game, f"translated_{probe.__name__}")
    for players in (3, 4):
        rules = game.options().record(players)
        rows = sample_rows(game, rules, players, 300)
        for index, view in enumerate(game.views(rows, rules)):
            key = index * 0x9E3779B97F4A7C15 % 2**63
            plain = outcome(capsys, probe, view, Rng._keyed(key))
            assert plain[0] == view.legal[0]
            assert outcome(capsys, decision.call, rows, index, rules, key) == plain, view

    _nrt_python.memsys_enable_stats()
    try:
        before = rtsys.get_allocation_stats()
        for index in range(len(rows)):
            outcome(capsys, decision.call, rows, index, rules, index)
        after = rtsys.get_allocation_stats()
    finally:
        _nrt_python.memsys_disable_stats()
    assert after.alloc - before.alloc == after.free - before.free > 0

    for index, view in enumerate(game.views(rows[:20], rules)):
        probe(view, Rng._keyed(index))
    sent = pickle.dumps((decision.dump(), rows[:20], rules))
    loaded = subprocess.run([sys.executable, "-c", LOADER], input=sent, capture_output=True)
    assert (loaded.stderr.decode(), loaded.stdout.decode()) == ("", capsys.readouterr().out)


def test_it_raises_what_plain_python_does(capsys):
    game = get_game("chip-trick")
    decision, rules = compile_decision(probes.errors, game, "translated_errors"), game.options().record(3)
    rows, raised = sample_rows(game, rules, 3, 600), set()
    for index, view in enumerate(game.views(rows, rules)):
        key = index * 0x9E3779B97F4A7C15 % 2**64
        plain = outcome(capsys, probes.errors, view, Rng._keyed(key))
        assert outcome(capsys, decision.call, rows, index, rules, key) == plain, view
        raised.add(plain[0])
    assert raised > {ValueError, StopIteration, KeyError, IndexError, ZeroDivisionError}


@pytest.mark.parametrize("name", game_names())
def test_built_in_bots_go_to_numba_as_they_are_written(name):
    assert not [
        bot for bot, each in builtins(get_game(name)).items() if Program(each.function).needs_translation
    ]


def test_a_bot_that_was_written_for_numba_goes_to_it_as_it_is():
    assert not Program(probes.in_numbas_dialect).needs_translation
