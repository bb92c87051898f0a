"""An Alea installed outside the checkout gives the demo, beside a user's files of the same names."""

import signal

import pytest

from sim.store import Store
from sim.store.runs import RunFolder, run_names
from sim.tournament.results import Results
from tests.support.browser import Tab, free_port, open_browser, url_printed_by
from tests.support.install import build_wheel, git_url, install
from tests.support.processes import Command

pytestmark = pytest.mark.slow


@pytest.mark.ray
@pytest.mark.browser
@pytest.mark.parametrize("source", [build_wheel, pytest.param(git_url, marks=pytest.mark.long)])
def test_the_installed_demo_works_among_the_users_own_modules(source, tmp_path):
    programs = install(source(tmp_path / "source"), tmp_path / "an environment")
    work = tmp_path / "work"
    for name in ("sim.py", "bots/__init__.py", "dashboard/__init__.py"):
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_text(f"raise SystemExit('imported the wrong {name}')")
    words = [programs / "alea", "demo", "--games", "2k", "--port", free_port()]
    with Command(words, cwd=work) as command, open_browser() as browser:
        url, store = url_printed_by(command), work / "results"
        runs = [Results(RunFolder.open(Store(store), name)) for name in run_names(Store(store))]
        assert {run.game.name for run in runs if run.is_complete} == {"chip-trick", "216"}
        tab = Tab(browser).visit(f"{url}/?run={runs[0].name}")
        assert tab.column("Bot") == runs[0].leaderboard["bot"].to_list()
        command.send(signal.SIGINT, whole_group=True)
        assert (command.wait().returncode, command.survivors()) == (130, {})
