"""A callable plays as it is in memory."""

import ast
import functools
import linecache
import sys
import textwrap
from pathlib import Path
from types import ModuleType

import cloudpickle
import pytest

from sim import BotLoadError, bot
from sim.players.loaded import labels_of
from sim.players.naming import resolve_each
from sim.reports.blocks import as_text
from sim.reports.check import as_json, blocks
from sim.store import Store
from sim.studies.check.checking import check_bots
from sim.studies.check.request import CheckRequest
from tests.players.table import GAME, RULES, ask, needs_confinement, rows

HEADER = "import functools, numpy as np; from sim import bot"


@pytest.fixture
def cell(monkeypatch):
    """Runs a cell as Jupyter does: in `__main__`, a statement at a time, with its lines in `linecache`."""
    main = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)

    def run(source, has_lines=True):
        source = textwrap.dedent(source).lstrip()
        file = f"/no/such/ipykernel_1/{abs(hash(source))}.py" if has_lines else "<stdin>"
        if has_lines:
            monkeypatch.setitem(linecache.cache, file, (len(source), None, source.splitlines(True), file))
        for statement in ast.parse(source).body:
            exec(compile(ast.Module([statement], []), file, "exec"), vars(main))
        return main

    run(HEADER)
    return run


@pytest.fixture
def captured(tmp_path):
    return lambda *bots: resolve_each(bots, "chip-trick", Store(tmp_path), in_memory=True)


@pytest.fixture
def hosted(captured, table):
    return lambda function: table.host(captured(function)[0].bundle)


def at(place):
    return [view.legal[place] for view in GAME.views(rows()[:40], RULES)], {}


@pytest.mark.parametrize("has_lines", [True, False], ids=["cell", "prompt"])
def test_a_bot_plays_with_the_helpers_and_present_values_of_other_cells(cell, hosted, has_lines):
    cell("PLACE = 0\ndef pick(legal): return legal[PLACE]", has_lines)
    main = cell('@bot("chip-trick")\ndef mine(view, rng): return pick(view.legal)', has_lines)
    assert ask(hosted(main.mine)) == at(0)
    cell("PLACE = -1", has_lines)
    assert ask(hosted(main.mine)) == at(-1)


def test_a_batch_bot_in_a_cell_plays(cell, hosted):
    main = cell("""
        WEIGHTS = np.arange(1, 64)
        @bot("chip-trick", batch=True)
        def mine(views, rng):
            return (views["legal"] * WEIGHTS[: views["legal"].shape[1]]).argmax(axis=1)
    """)
    assert ask(hosted(main.mine)) == at(-1)


def test_a_compiled_closure_in_a_cell_is_translated_with_its_helpers(cell, hosted, imported):
    imported(signs="SIGN = 1\ndef signed(chip): return SIGN * chip").SIGN = -1
    cell(
        "import signs\nBONUS = {1: 0, 2: 0}\ndef worth(chip): return signs.signed(chip) + BONUS.get(chip, 0)"
    )
    main = cell("""
        def make(scale):
            @bot("chip-trick", compiled=True)
            def mine(view, rng):
                return max(view.legal, key=lambda chip: scale * worth(chip))
            return mine
    """)
    assert ask(hosted(main.make(-2))) == at(-1)


def test_closures_with_different_values_are_different_bots(captured, table):
    def make(place):
        @bot("chip-trick")
        def mine(view, rng):
            return view.legal[place]

        return mine

    low, high, low_again = captured(make(0), make(-1), make(0))
    assert low.bot.version == low_again.bot.version != high.bot.version
    assert labels_of([low.bot, high.bot]) == [f"mine@{each.bot.short_version}" for each in (low, high)]
    assert (ask(table.host(low.bundle)), ask(table.host(high.bundle))) == (at(0), at(-1))


def test_changed_values_of_a_module_and_of_its_siblings_are_played(imported, hosted):
    module = imported(
        tuned="""
            import threading, sibling
            from sim import bot
            UNUSED, SHIFT = threading.Lock(), 5
            @bot("chip-trick")
            def mine(view, rng):
                import sibling as again
                sibling.load()
                return again.Picker(sibling.PLACE + sibling.LOADED + SHIFT).pick(view.legal)
        """,
        sibling="""
            import dataclasses, threading, tuned
            UNUSED, PLACE, LOADED = threading.Lock(), 5, None
            def load():
                global LOADED
                LOADED = 0
            @dataclasses.dataclass
            class Picker:
                place: int
                def pick(self, legal): return legal[self.place]
        """,
    )
    module.SHIFT, module.sibling.PLACE = 1, -2
    assert ask(hosted(module.mine)) == at(-1)
    assert not cloudpickle.list_registry_pickle_by_value()


def test_a_folders_bot_reads_its_data_when_it_first_needs_it(imported, hosted):
    module = imported(
        bot="""
            import os, pathlib, sim
            FILE = pathlib.Path(__file__).with_name("place.txt")
            @sim.bot("chip-trick")
            def mine(view, rng):
                with open(os.path.join(os.path.dirname(__file__), "place.txt")) as file:
                    return view.legal[int(file.read()) * int(FILE.read_text()) - 2]
        """
    )
    module.FILE.write_text("1")
    assert ask(hosted(module.mine)) == at(-1)


def test_the_code_in_memory_plays_after_its_file_was_edited(imported, hosted):
    module = imported(edited=f'{HEADER}\n@bot("chip-trick")\ndef mine(view, rng): return view.legal[-1]')
    file = Path(module.__file__)
    file.write_text(file.read_text().replace("-1", "0"))
    assert ask(hosted(module.mine)) == at(-1)


def test_cached_helpers_enums_and_named_tuples_are_copied(cell, hosted):
    main = cell("""
        import enum, typing
        class End(enum.IntEnum):
            LAST = -1
        class Choice(typing.NamedTuple):
            end: End
        CHOICE = Choice(End.LAST)
        @functools.cache
        def place(depth): return place(depth - 1) if depth else CHOICE.end
        @bot("chip-trick")
        def mine(view, rng): return view.legal[place(3)]
    """)
    assert ask(hosted(main.mine)) == at(-1)


def test_values_that_are_looked_up_by_a_string_are_copied(cell, hosted, imported):
    imported(weights="FIRST, SECOND = 1, -3")
    main = cell("""
        import weights
        THIRD = 1
        @bot("chip-trick")
        def mine(view, rng):
            return view.legal[sum(getattr(weights, name) for name in ("FIRST", "SECOND"))
                + globals()["THIRD"]]
    """)
    assert ask(hosted(main.mine)) == at(-1)


def test_an_attribute_that_cannot_be_copied_is_named(cell, captured):
    main = cell("""
        import threading
        class Net:
            def __init__(self): self.lock = threading.Lock()
            def move(self, view, rng): return view.legal[0]
    """)
    with pytest.raises(BotLoadError, match=r"the value of `Net\.lock` cannot be copied"):
        captured(bot("chip-trick")(main.Net().move))


def test_a_function_of_a_global_generator_is_seeded_as_in_a_file(cell, hosted):
    main = cell(
        'from random import choice\n@bot("chip-trick")\ndef mine(view, rng): return choice(view.legal)'
    )
    host = hosted(main.mine)
    assert ask(host) == ask(host)
    assert host.observed == {"global_random"}


def test_partials_and_bound_methods_play(cell, hosted, captured):
    main = cell("""
        @bot("chip-trick")
        def mine(view, rng, place=0): return view.legal[place]
        class Player:
            place = -1
            def move(self, view, rng): return view.legal[self.place]
    """)
    last, method = functools.partial(main.mine, place=-1), bot("chip-trick")(main.Player().move)
    assert [each.bot.name for each in captured(last, method)] == ["mine", "move"]
    assert ask(hosted(last)) == ask(hosted(method)) == at(-1)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("threading.Lock()", "cannot pickle '_thread.lock' object"),
        ("[open(os.devnull)]", "it holds a file object"),
    ],
)
def test_what_cannot_be_copied_is_named(cell, captured, value, cause):
    cell(f"import os, threading\nFINE, HELD = 1, {value}\ndef helper(): return HELD and FINE")
    main = cell('@bot("chip-trick")\ndef mine(view, rng): return view.legal[helper()]')
    with pytest.raises(BotLoadError) as raised:
        captured(main.mine)
    assert f"the value of `HELD` cannot be copied to it ({cause})" in str(raised.value)


@needs_confinement
def test_it_is_unpickled_and_played_only_in_a_confined_host(cell, captured, tmp_path):
    main = cell(f"""
        class Writes:
            def __reduce__(self): return open, ({str(tmp_path / "written")!r}, "w")
        HELD = Writes()
        @bot("chip-trick")
        def mine(view, rng): return HELD
    """)
    with pytest.raises(BotLoadError, match=r"^mine: PermissionError"):
        captured(main.mine)
    assert not (tmp_path / "written").exists()


def test_a_check_shows_the_lines_of_the_cells(cell, tmp_path):
    cell("ZERO = 0\ndef share(chip):\n    return chip // ZERO")
    main = cell('@bot("chip-trick")\ndef mine(view, rng):\n    return share(view.legal[0])')
    checks = check_bots(CheckRequest(bot=[main.mine]), Store(tmp_path))
    failure = checks[0].failures[0]
    assert failure.message.startswith("cell_share.py:3 ZeroDivisionError")
    assert failure.traceback.splitlines()[1:5] == [
        '  File "cell_mine.py", line 3, in mine',
        "    return share(view.legal[0])",
        '  File "cell_share.py", line 3, in share',
        "    return chip // ZERO",
    ]
    assert as_json(checks)["passed"] is False
    lines = as_text(blocks(checks)).splitlines()
    assert lines[0].startswith("mine failed in 1 way (chip-trick, plain")
    assert lines[2].split() == ["Table", "Games", "Decisions", "Faults", "Mean", "time"]
    assert f"Failure: {failure.message}" in lines
