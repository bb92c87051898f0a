"""What Alea takes from the inside of a library is in one module for that library, and is still there."""

import ast
import inspect
import random
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import numba
import numpy as np
import pytest
from packaging.requirements import Requirement

from sim.engine.jit import numba_internals
from sim.players.inside import cpython_internals

ROOT = Path(__file__).parents[1]
# For each library: its one module, and what counts as a use of its inside.
INTERNALS = {
    "numba": (
        "sim/engine/jit/numba_internals.py",
        r"numba\.(?!(extending|types)\b|njit$|from_dtype$|__version__$)",
    ),
    "ray": (
        "sim/workers/ray/ray_internals.py",
        r"ray(\.\w+)*\._[a-z]|ray\.(autoscaler|core|dashboard|experimental|internal|scripts)\b",
    ),
    "streamlit": (
        "dashboard/streamlit_internals.py",
        r"(streamlit|st)\.(_[a-z]|(config|elements|net_util|proto|runtime|web)\b)",
    ),
    "cpython": (
        "sim/players/inside/cpython_internals.py",
        r"ctypes\.pythonapi|.*\.(from_address|__basicsize__)$",
    ),
}


def dotted_names(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            yield ast.unparse(node)


@pytest.fixture(scope="module")
def names_by_file():
    files = [path for folder in ("sim", "dashboard") for path in (ROOT / folder).rglob("*.py")]
    return {path.relative_to(ROOT).as_posix(): set(dotted_names(path.read_bytes())) for path in files}


@pytest.mark.parametrize("library", INTERNALS)
def test_only_one_module_uses_the_inside_of_a_library(library, names_by_file):
    module, private = INTERNALS[library]
    users = {file for file, names in names_by_file.items() if any(re.match(private, name) for name in names)}
    assert users == {module}


@pytest.mark.parametrize("library", ["numba", "ray", "streamlit"])
def test_only_the_tested_minor_version_of_a_library_is_allowed(library):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (allowed,) = (each.specifier for each in map(Requirement, declared) if each.name == library)
    major, minor = map(int, metadata.version(library).split(".")[:2])
    assert [f"{major}.{minor + step}" in allowed for step in (-1, 0, 1)] == [False, True, False]


def test_numba_has_the_methods_that_are_replaced():
    for kind in (numba_internals.InterpreterKeepingTemporaries, numba_internals.UnoptimisedLibrary):
        replaced = {name for name in vars(kind) if not name.startswith(("__", "_abc"))}
        assert replaced
        assert replaced <= set(dir(kind.__base__))
    assert callable(numba_internals.Dispatcher.enable_caching)


def test_numbas_machine_code_can_be_written_out_and_read_back():
    (result,) = numba.njit("int64(int64)")(lambda number: number + 1).overloads.values()
    assert not numba_internals.lacks_a_callee(result)
    assert numba_internals.load_result(numba_internals.dump_result(result)).entry_point(1) == 2


def test_numbas_generators_are_where_they_are_read():
    addresses = numba_internals.generator_addresses()
    states = [cpython_internals.generator_state_at(address) for address in addresses]
    for address in addresses:
        numba_internals.seed_generator(address, 5)
    before = list(map(bytes, states))
    drawn = numba.njit(lambda: (random.random(), np.random.random()))()
    assert drawn == (np.random.RandomState(5).random(),) * 2
    assert [bytes(state) == was for state, was in zip(states, before, strict=True)] == [False, False]


@pytest.mark.parametrize(
    ("state_of", "draw"),
    [
        (cpython_internals.python_generator_state, random.random),
        (cpython_internals.numpy_generator_state, np.random.random),
    ],
)
def test_every_draw_shows_in_the_memory_of_a_global_generator(state_of, draw):
    state, seen = state_of(), set()
    for _ in range(1000):
        draw()
        seen |= {b"".join(state), b"".join(state)}
    assert len(seen) == 1000


def test_a_slot_can_be_given_a_name_that_only_reads_it():
    class Holder:
        __slots__ = ("hidden",)

    cpython_internals.add_read_only_name(Holder, "shown")
    holder = Holder()
    holder.hidden = 7
    assert holder.shown == 7
    with pytest.raises(AttributeError):
        holder.shown = 8


def test_ray_has_the_names_that_are_replaced():
    """In another process, since Ray reads its settings when it is imported. Nothing is started."""
    script = """
import inspect
from sim.workers.ray.ray_internals import AGENT_FLAGS, SKIPPED_STARTS, Node, _raylet, services
used = [(Node, name) for name in SKIPPED_STARTS]
used += [(services, "start_ray_process"), (services, "find_node_ids"), (_raylet, "persist_port")]
source = inspect.getsource(services.start_raylet)
print([name for holder, name in used if not hasattr(holder, name)])
print([flag for flag in (*AGENT_FLAGS, "--session_dir", "--node_id") if flag not in source])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "[]\n[]\n"


def test_streamlit_has_the_names_that_are_replaced():
    from streamlit.runtime.scriptrunner import ScriptRunContext

    from dashboard.streamlit_internals import AppSession, config, is_drawing_a_page, net_util

    assert {"get_internal_ip", "get_external_ip"} <= set(vars(net_util))
    assert "self._handle_git_information_request()" in inspect.getsource(AppSession.handle_backmsg)
    assert "get_config_files(" in inspect.getsource(config.get_config_options)
    assert {"force_reparse", "options_from_flags"} <= set(
        inspect.signature(config.get_config_options).parameters
    )
    assert "is_history_navigation" in ScriptRunContext.__dataclass_fields__
    assert not is_drawing_a_page()
