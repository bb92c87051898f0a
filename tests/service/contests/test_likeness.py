"""Which entries are said to play alike. They are real bots, each in its own process."""

import numpy as np
import pytest

from sim.games import get_game
from sim.players.bot_function import BotFunction
from sim.players.builtin import builtins
from sim.players.bundle import ENTRY, Bundle
from sim.players.examiner import NO_MOVE
from sim.players.templates import template
from sim.service.contests import moves
from sim.service.contests.likeness import agreements, compared
from sim.workers.local import Held
from tests.support.bot_files import CAREFUL, bot_source

pytestmark = pytest.mark.slow

GAME = get_game("chip-trick")
TAKE_LOW = "if view.taking:\n    return min(view.legal)\n"
DUCKING = f"{TAKE_LOW}return max(view.legal, key=lambda chip: chip - 6 * (chip > max(view.table, default=9)))"
UNDER = f"{TAKE_LOW}return max([c for c in view.legal if c < max(view.table, default=0)] or view.legal)"
MIXED = f"{TAKE_LOW}return rng.choice(view.legal[-2:])"
CAREFUL_BUT = f"if not view.table and len(view.legal) == 4:\n    return view.legal[1]\n{CAREFUL}"


@pytest.fixture(scope="module")
def table():
    return Held((GAME.options().record(3), moves.questions_for(GAME, GAME.options(), 3, "test")))


@pytest.fixture(scope="module")
def references(table):
    return {name: moves.usual_moves(*source, table, 1) for name, source in moves.references_of(GAME).items()}


def answers(table, body="", source=None, mean_time=1):
    bundle = Bundle({ENTRY: (source or bot_source("my_bot", body, "import time")).encode()}, ENTRY)
    bot = BotFunction("my_bot", GAME.name, "plain", "", bundle.content_hash, "my_bot")
    return moves.usual_moves(bot, bundle, table, mean_time)


def found(entries, references):
    alike = compared(entries, references).alike
    return {(each.author, each.kind, each.other): each for each in alike}


def test_the_positions_are_real_decisions_from_all_stages(table):
    rows = table.get()[1].rows[::3]
    assert (len(rows) > 0.95 * moves.POSITIONS, np.bitwise_count(rows["legal"]).min()) == (True, 2)
    assert (set(rows["seat"]), {1, 2, 3} <= set(rows["round"])) == ({0, 1, 2}, True)


def test_sensible_bots_that_were_written_independently_are_no_pair(table, references):
    entries = {
        name: references["built-in", name] for name in builtins(GAME) if name not in GAME.search_levels
    }
    entries |= {body: answers(table, body) for body in (DUCKING, UNDER, MIXED)}
    assert found(entries, {}) == {}


def test_a_copy_is_found_though_it_adds_random_moves_or_is_random_itself(table, references):
    noisy = f"if rng.random() < 0.1:\n    return rng.choice(view.legal)\n{DUCKING}"
    bodies = {"Ann": DUCKING, "Ben": noisy, "Cat": MIXED, "Dan": f"# mine\n{MIXED}"}
    pairs = found({name: answers(table, body) for name, body in bodies.items()}, references)
    assert list(pairs) == [("Dan", "entry", "Cat"), ("Ben", "entry", "Ann")]
    assert [each.share == 1 for each in pairs.values()] == [True, False]


def test_agreeing_with_a_built_in_or_a_template_is_told_apart(table, references):
    entries = {
        **dict.fromkeys(("Ann", "Ben"), answers(table, source=template(GAME.name, "plain"))),
        **dict.fromkeys(("Cat", "Dan"), answers(table, "return rng.choice(view.legal)")),
        **dict.fromkeys(("Eve", "Fay"), answers(table, CAREFUL_BUT)),
    }
    alike = found(entries, references)
    assert alike.keys() == {
        *((name, "template", "plain") for name in ("Ann", "Ben")),
        *((name, "built-in", "random") for name in ("Cat", "Dan")),
        *((name, "built-in", "careful") for name in ("Eve", "Fay")),
        ("Fay", "entry", "Eve"),  # they also share where they differ from it
    }
    common = alike["Fay", "entry", "Eve"].common
    assert (common.other, 0.95 < common.share < 0.98) == ("careful", True)


def test_faults_are_no_agreement_and_a_bot_that_hangs_is_not_compared(table):
    shaky = "assert not view.taking\nreturn view.legal[{}]"
    entries = {"Ann": answers(table, shaky.format(0)), "Ben": answers(table, shaky.format(-1))}
    entries["Cat"] = answers(table, "time.sleep(60)", mean_time=1e-6)
    comparison = compared(entries, {})
    assert (comparison.alike, comparison.not_compared) == ([], ["Cat"])
    pair = agreements(entries["Ann"], entries["Ben"][None]).row(0, named=True)
    assert (pair["share"], pair["positions"]) == (0, (entries["Ann"] != NO_MOVE).sum())
    assert 100 < pair["positions"] < 0.9 * moves.POSITIONS


def test_the_interval_is_that_of_a_share_of_independent_positions():
    own, other = np.ones(1000), np.array([[1] * 900 + [2] * 100])
    row = agreements(own, other).row(0, named=True)
    assert (row["share_low"], row["share_high"]) == pytest.approx((0.8798, 0.9171), abs=2e-4)  # Wilson's
