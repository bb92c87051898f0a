"""A compiled bot's machine code is kept between commands, and reaches only that bot."""

import base64

import pytest

from sim.engine.faults import FaultKind
from sim.engine.jit import code_cache
from sim.games import get_game
from sim.players.builtin import builtin_decision
from sim.players.hosts import blobs
from tests.players.table import ask, bundle, lowest_moves, needs_confinement, source

TELLING = """
    from sim.players.inside import compiling
    usual = compiling.compile_bot
    compiling.compile_bot = lambda *arguments, **more: print("compiling") or usual(*arguments, **more)
"""
REFUSING = """
    from sim.players.inside import compiling
    compiling.compile_bot = None
"""
MINE = ("a" * 64, "mine")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(blobs, "_folder", lambda: tmp_path)
    monkeypatch.setattr(blobs, "_blobs", {})
    return tmp_path


def begin_another_command():
    blobs._blobs.clear()


def outputs_of_three_hosts(table, bot_function):
    hosts = [table.pool.fresh(bot_function) for _ in range(3)]
    assert [ask(host) for host in hosts] == [(lowest_moves(40), {})] * 3
    return [host.take_output() for host in hosts]


def test_a_bot_is_compiled_once_and_again_only_if_its_code_is_damaged(table, folder):
    bot_function = table.enter(source("return view.legal[0]", TELLING, "compiled"))
    begin_another_command()
    assert outputs_of_three_hosts(table, bot_function) == ["", "", ""]

    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:-8])
    begin_another_command()
    assert outputs_of_three_hosts(table, bot_function) == ["compiling\n", "", ""]
    begin_another_command()
    assert outputs_of_three_hosts(table, bot_function) == ["", "", ""]


@pytest.mark.slow
def test_a_bot_with_as_many_weights_as_champion_is_compiled_once_too(table):
    size = len(builtin_decision(get_game("chip-trick"), "champion").dump())
    count = size // 2 // 800_000 + 1  # each array is kept twice, as code and as its source
    arrays = "".join(f"    W{n} = numpy.random.default_rng({n}).random(100_000)\n" for n in range(count))
    total = " + ".join(f"W{n}[view.legal[0]]" for n in range(count))
    top = f"{TELLING}    import numpy\n{arrays}"
    bot_function = table.enter(source(f"return view.legal[0] if {total} > 0 else 0", top, "compiled"))
    (blob,) = blobs._blobs.values()
    assert len(base64.b64decode(blob)) >= size
    begin_another_command()
    assert outputs_of_three_hosts(table, bot_function) == ["", "", ""]


def test_finding_the_bots_in_a_file_compiles_none_that_is_kept(table):
    files = bundle(source("return view.legal[0]", REFUSING, "compiled"))
    blobs.keep(files.content_hash, "mine", "code")
    begin_another_command()
    assert table.enter(files).form == "compiled"


@pytest.mark.parametrize("other", [("b" * 64, "mine"), ("a" * 64, "Mine")])
def test_code_goes_to_no_other_version_or_function(folder, other):
    blobs.keep(*MINE, "code")
    (file,) = folder.iterdir()
    (folder / file.name.replace("a" * 64, "b" * 64)).write_bytes(file.read_bytes())
    begin_another_command()
    assert (blobs.recall(*MINE), blobs.recall(*other)) == ("code", None)


@pytest.mark.parametrize(
    "source_of_change", ["sim.bundled.fingerprint", "llvmlite.binding.get_host_cpu_name"]
)
def test_other_sources_or_another_processor_compile_anew(monkeypatch, source_of_change):
    monkeypatch.setattr(blobs, "_platform", blobs._platform.__wrapped__)
    blobs.keep(*MINE, "code")
    begin_another_command()
    monkeypatch.setattr(source_of_change, lambda: "other")
    assert blobs.recall(*MINE) is None


def test_the_folder_is_bounded(folder, monkeypatch):
    monkeypatch.setattr(blobs, "_MOST_ON_DISK", 2500)
    for number in range(5):
        blobs.keep("a" * 64, f"bot{number}", "x" * 1000)
    assert len(list(folder.iterdir())) == 2


def test_a_folder_that_cannot_be_written_costs_only_time(folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setattr(blobs, "_folder", lambda: folder / "file" / "bots")
    blobs.keep(*MINE, "code")
    assert blobs.recall(*MINE) == "code"


@needs_confinement
def test_no_host_can_read_the_real_folder_and_the_engine_loads_from_another(table, monkeypatch):
    monkeypatch.undo()
    table.enter(source("return view.legal[0]", form="compiled"))
    file = next(blobs._folder().iterdir())
    assert not file.is_relative_to(code_cache.cache_folder())
    for action in (f"open({str(file)!r})", f"os.listdir({str(file.parent)!r})"):
        (fault,) = ask(table.host(source(action)), 1)[1].values()
        assert (fault.kind, "PermissionError" in fault.message) == (FaultKind.EXCEPTION, True)


def test_nothing_is_kept_in_a_cache_that_lies_among_the_libraries(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setenv("ALEA_CACHE", f"{pytest.__path__[0]}/cache")
    assert blobs._folder() is None
