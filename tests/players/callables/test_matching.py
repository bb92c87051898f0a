"""A run keeps a bot's file, so it takes a function only if that matches its file."""

import functools
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

from sim import BotLoadError, Rng, bot
from sim.players.naming import resolve_one
from sim.store import Store
from tests.players.table import GAME, RULES, rows

TUNED = """
import dataclasses, fractions, functools, numpy as np
from sim import bot

FEAR, UNUSED, SHARE, legal = 4.39, 1, fractions.Fraction(1, 3), []
TOP = 3 * 3
WEIGHTS, TABLE, LEARNED = {"red": 1.5}, np.linspace(0, 1, 13), {}

@dataclasses.dataclass
class Settings:
    depth: int = 2

SETTINGS = Settings()

def set_fear(fear):
    global FEAR
    FEAR = fear

@functools.cache
def worth(chip, bonus=1):
    return FEAR * TABLE[chip] + WEIGHTS["red"] + LEARNED.get(chip, bonus) + SETTINGS.depth * SHARE

@bot("chip-trick")
def mine(view, rng):
    return max(view.legal, key=lambda chip: worth(min(chip, TOP)))
"""
STATEFUL = """
import collections, functools, logging, os, pathlib, random, threading, time, numpy as np
from sim import bot

HERE, FOLDER, STARTED = pathlib.Path(__file__), os.path.dirname(__file__), time.time()
NOISE, OWN_RNG, LOCK, LOG = np.random.rand(3), random.Random(1), threading.Lock(), logging.getLogger(__name__)
CALLS, MODEL, CACHE, PASSED, SEEN, STATS = 0, None, {}, {}, [], {"calls": 0}
COUNTS, VISITS = collections.defaultdict(int), np.zeros(64)

class Engine:
    def __init__(self):
        self.memo, self.asked = {}, 0
    def value(self, chip):
        self.asked += 1
        memo = self.memo
        return memo.setdefault(chip, chip)

ENGINE = Engine()
SHARED, RETURNED, SUMS = {}, {}, np.zeros(1)

class Node:
    made = 0
    def __init__(self, table):
        Node.made += 1
        self.known = table
    def visit(self, chip):
        self.known[chip] = returned()[chip] = np.add(SUMS, 1, out=SUMS)

def returned():
    return RETURNED

def remembering(function):
    known = {}
    @functools.wraps(function)
    def wrapper(chip):
        if chip not in known:
            known[chip] = function(chip)
        return known[chip]
    return wrapper

@remembering
def double(chip, history=[]):
    history.append(chip)
    return 2 * chip

def fill(table, chip):
    table[chip] = chip

@bot("chip-trick")
def mine(view, rng):
    global CALLS, MODEL
    chip = view.legal[0]
    CALLS += 1
    MODEL = MODEL or [HERE, FOLDER, STARTED, NOISE, LOCK, LOG, OWN_RNG.random()]
    CACHE[chip] = double(chip) + ENGINE.value(chip) + COUNTS[chip]
    fill(PASSED, chip)
    SEEN.append(chip)
    STATS["calls"] += 1
    VISITS[chip] += 1
    Node(SHARED).visit(chip)
    mine.last = chip
    return chip
"""
WAY_OUT = "Or use sim.duel or sim.check, which play a bot as it is in memory."


@pytest.fixture
def version_of(tmp_path):
    return lambda name: resolve_one(name, "chip-trick", Store(tmp_path)).bot.version


@pytest.fixture
def refusal(version_of):
    def refused(function):
        with pytest.raises(BotLoadError) as raised:
            version_of(function)
        assert str(raised.value).endswith(WAY_OUT)
        return str(raised.value)

    return refused


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ("FEAR = -50", "`FEAR`"),
        ("set_fear(1)", "`FEAR`"),
        ("TOP, FEAR = 8, 0", "`TOP` and `FEAR`"),
        ("WEIGHTS['red'] = 2", "`WEIGHTS`"),
        ("SHARE *= 2", "`SHARE`"),
        ("TABLE[3] = 7", "`TABLE`"),
        ("LEARNED[3] = 7", "`LEARNED`"),
        ("SETTINGS.depth = 3", "`SETTINGS.depth`"),
        ("worth.__wrapped__.__defaults__ = (2,)", "`worth.bonus`"),
        ("worth = abs", "`worth`"),
    ],
)
def test_a_value_that_was_changed_in_memory_is_named(imported, refusal, change, named):
    module = imported(tuned=TUNED)
    exec(change, vars(module))
    assert refusal(module.mine).startswith(
        f"mine no longer matches tuned.py: the value of {named} in memory is not the value in the file."
    )


def test_a_variable_that_only_shares_its_name_with_a_field_of_the_view_may_change(imported, version_of):
    module = imported(tuned=TUNED)
    module.legal.append(1)
    assert version_of(module.mine) == version_of(module.__file__)


def test_edited_code_is_named_until_the_file_is_imported_again(imported, refusal, version_of):
    module = imported(tuned=TUNED)
    old, file = module.mine, Path(module.__file__)
    file.write_text(TUNED.replace("FEAR * ", "FEAR / ").replace("max(", "min("))
    assert "the code of `mine` and `worth` in memory is not the code in the file" in refusal(old)
    importlib.reload(module)
    assert "the code of `mine` in memory" in refusal(old)
    assert version_of(module.mine) == version_of(file)


def test_new_comments_and_values_that_the_bot_does_not_use_do_not_matter(imported, version_of):
    module = imported(tuned=TUNED)
    module.UNUSED = 2
    Path(module.__file__).write_text(f"# A note.\n{TUNED}")
    assert version_of(module.mine) == version_of(module.__file__)


def test_caches_counters_and_values_that_differ_with_each_import_do_not_matter(imported, version_of):
    module = imported(stateful=STATEFUL)
    for view in GAME.views(rows()[:20], RULES):
        module.mine(view, Rng(1))
    assert module.CALLS == 20
    assert version_of(module.mine) == version_of(module.__file__)


def test_a_changed_value_in_another_file_of_a_folder_is_named(imported, refusal, version_of):
    module = imported(
        bot='import sim, places\n@sim.bot("chip-trick")\ndef mine(view, rng): return view.legal[places.BEST]',
        places="BEST = 0",
    )
    assert version_of(module.mine) == version_of(Path(module.__file__).parent)
    module.places.BEST = -1
    assert "the value of `places.BEST` in memory" in refusal(module.mine)


def test_what_no_file_holds_is_refused(imported, refusal):
    @bot("chip-trick")
    def inner(view, rng):
        return view.legal[0]

    scope = {"bot": bot}
    exec('@bot("chip-trick")\ndef typed(view, rng): return view.legal[0]', scope)
    assert refusal(inner).startswith("inner was made inside another function (it is a closure)")
    assert refusal(scope["typed"]).startswith("typed is not in a file.")
    module = imported(plain="def move(view, rng, place=0): return view.legal[place]")
    assembled = bot("chip-trick")(functools.partial(module.move, place=-1))
    assert refusal(assembled).startswith("move was put together in memory")


def test_a_partial_and_a_bound_method_that_a_file_holds_are_its_bots(imported, version_of):
    module = imported(
        made="""
            import functools, sim
            class Player:
                def move(self, view, rng, place=0): return view.legal[place]
            first = sim.bot("chip-trick")(Player().move)
            last = sim.bot("chip-trick")(functools.partial(Player().move, place=-1))
        """
    )
    assert version_of(module.first) == version_of(module.last) == version_of(f"{module.__file__}:last")


def test_a_script_matches_itself_until_it_changes_a_value(tmp_path):
    main = """
if __name__ == "__main__":
    import pathlib
    from sim.players.naming import resolve_one
    from sim.store import Store
    for FEAR in (4.39, 5):
        print(resolve_one(mine, None, Store(pathlib.Path("store"))).bot.name)
"""
    (tmp_path / "script.py").write_text(TUNED + main)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "mine\n"
    assert "mine no longer matches script.py: the value of `FEAR`" in done.stderr
