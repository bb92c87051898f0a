"""All that cannot be compiled is listed at once, with its line and a rewrite, in the author's terms."""

import inspect
import re

import pytest
from numba.core import event

from sim.engine.jit.decisions import compile_decision
from sim.engine.jit.translate.refusals import CannotCompileError
from sim.games import get_game
from tests.engine.jit.translate import refused

NUMBAS_TERMS = re.compile(r"numba|int64|float64|unicode|UniTuple|Literal|reflected|Optional|nopython|__\d|\$")


def marked_lines(*functions):
    marked = {}
    for function in functions:
        lines, first = inspect.getsourcelines(function)
        marked |= {
            first + at: line.split("  # ")[1].strip() for at, line in enumerate(lines) if "  # " in line
        }
    return marked


def assert_refused(bot, *helpers):
    with pytest.raises(CannotCompileError) as caught:
        compile_decision(bot, get_game("chip-trick"), f"refused_{bot.__name__}")
    said = {each.line: f"{each.cause}. {each.rewrite}" for each in caught.value.refusals}
    expected = marked_lines(bot, *helpers)
    assert said.keys() == expected.keys(), said
    assert not {line: text for line, text in said.items() if expected[line] not in text}
    assert not [text for text in said.values() if NUMBAS_TERMS.search(text)]
    assert all(each.rewrite and each.file == refused.__file__ for each in caught.value.refusals)


def test_what_the_source_shows_is_listed_before_anything_is_compiled():
    with event.install_recorder("numba:compile") as compilations:
        assert_refused(refused.in_the_source, refused.each_move, refused.ways)
    assert not compilations.buffer


def test_what_only_the_types_show_is_listed_at_once_too():
    assert_refused(refused.in_the_types, refused.phase)


def test_a_global_that_cannot_be_read_gives_a_refusal_and_no_crash():
    with pytest.raises(CannotCompileError) as caught:
        compile_decision(refused.with_a_broken_global, get_game("chip-trick"), "refused_broken")
    assert "could not translate" in caught.value.refusals[0].cause


def test_a_float_is_never_cut_to_fit_a_list_that_another_function_made():
    assert_refused(refused.through_a_helper, refused.add_half)
