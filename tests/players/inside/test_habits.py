import random

import numpy as np
import pytest

from sim.players.inside import habits
from tests.players.table import ask, at_rows, play, source

DRAWS = {
    "named": source("return random.choice(view.legal)", "import random"),
    "imported": source("return choice(view.legal)", "from random import choice"),
    "hidden": source("return __import__('random').choice(view.legal)"),
    "numpy": source("return np.random.choice(view.legal)"),
    "hidden numpy": source("return getattr(np, 'random').choice(view.legal)"),
    "rare": source("return __import__('random').choice(view.legal) if view.round > 2 else view.legal[0]"),
    "compiled": source("return view.legal[np.random.randint(len(view.legal))]", form="compiled"),
    "jitted helper": source(
        "return view.legal[pick(len(view.legal))]",
        "import numba\npick = numba.njit('int64(int64)')(lambda n: np.random.randint(n))",
    ),
    "batch": source('return (view["legal"] * (1 + np.random.rand(len(view), 13))).argmax(1)', form="batch"),
}


@pytest.mark.parametrize("text", DRAWS.values(), ids=DRAWS)
def test_global_generators_give_a_game_alone_the_moves_it_had_among_others(table, text):
    bot_function = table.enter(text)
    host = table.pool.fresh(bot_function)
    together = play([host], range(6))
    alone = [play([table.pool.fresh(bot_function)], [game]) for game in (2, 5)]
    assert not together["fault"].any()
    assert (together[[2, 5]] == np.concatenate(alone)).all()
    assert host.observed == {"global_random"}


def test_seeded_global_draws_differ_from_row_to_row(table):
    host = table.host(
        source("print(random.random(), np.random.rand())\nreturn view.legal[0]", "import random")
    )
    ask(host)
    assert len(set(host.take_output().split())) == 80


@pytest.mark.usefixtures("either_system")
def test_sets_of_strings_and_draws_at_import_are_the_same_in_every_launch(table):
    top = "import random\nprint(sys.flags.hash_randomization, random.random(), np.random.rand())"
    host = table.host(source("return view.legal[0]", top))
    ask(host)
    assert host.take_output() == f"0 {random.Random(0).random()} {np.random.RandomState(0).rand()}\n"
    assert host.observed == set()


def test_a_hint_that_proves_wrong_is_dropped_and_a_late_draw_is_still_caught():
    generators = habits.GlobalGenerators("random.random()", compiled=False)
    for key in range(habits._PROBATION):
        generators.seeding(int, key)
    generators.before_batch()
    assert not generators.seeded
    random.random()
    assert generators.caught_unseeded()
    assert generators.seeding(random.random, 7) == random.Random(7).random()


@pytest.mark.parametrize(
    ("action", "top", "observed"),
    [
        ("time.time()", "", {"clock"}),
        ("now()", "from time import perf_counter_ns as now", {"clock"}),
        ("datetime.now()", "from datetime import datetime", {"clock"}),
        ("Timer().read()", "class Timer: read = time.monotonic", {"clock"}),
        ("pass", "started = time.time()", set()),
        ("logging.warning('stamped by a library')", "import logging", set()),
    ],
)
def test_only_the_bots_own_look_at_a_clock_in_a_decision_is_noticed(table, action, top, observed):
    host = table.host(at_rows([9], action, top))
    assert ask(host)[1] == {}
    assert host.observed == observed
