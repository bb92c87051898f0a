"""`alea demo`, from the first game to the browser."""

import json
import signal

import pytest

from sim.cli.demo import RUNS
from sim.service.db import jobs
from sim.store import Store
from tests.support.browser import Tab, free_port, open_browser, url_printed_by
from tests.support.install import build_wheel, git_url, install
from tests.support.processes import Command, alea, beyond_loopback, traced
from tests.support.service import request

pytestmark = pytest.mark.slow


@pytest.mark.ray
@pytest.mark.browser
@pytest.mark.parametrize("source", [build_wheel, pytest.param(git_url, marks=pytest.mark.long)])
def test_an_installed_demo_plays_on_ray_then_serves_its_ranking_and_touches_only_loopback(source, tmp_path):
    programs, work = install(source(tmp_path / "source"), tmp_path / "an environment"), tmp_path / "work"
    for name in ("sim.py", "bots/__init__.py", "dashboard/__init__.py"):  # the user's own modules
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        (work / name).write_text(f"raise SystemExit('imported the wrong {name}')")
    words = [programs / "alea", "demo", "--games", "2k", "--port", free_port(), "--json"]
    with Command(traced(words, tmp_path / "trace"), cwd=work) as command, open_browser() as browser:

        def ray_runs():
            return any("raylet" in line for line in command.processes().values())

        command.wait_for(ray_runs)
        url = url_printed_by(command)
        assert request(url, "/api/ladders/216/2").status == 200  # it ends in the service
        printed = json.loads(command.stdout)
        assert printed["dashboard"] == url
        assert {run["game"] for run in printed["runs"] if run["games"] >= 2000} == {"chip-trick", "216"}
        assert all(run["complete"] for run in printed["runs"])
        tab = Tab(browser)
        for run in [run for run in printed["runs"] if len(run["bots"]) > 1]:
            tab.visit(f"{url}/?run={run['run']}")
            assert tab.column("Bot") == [bot["name"] for bot in run["bots"]]
        tab.visit(f"{url}/balance?run=demo-216")
        assert any(text.startswith("Played by expert, in the run") for text in tab.texts(".alea-caption"))
        command.wait_for(lambda: ray_runs() and not jobs.runner_state(Store(work / "results")))
        command.send(signal.SIGINT, whole_group=True)
        assert (command.wait().returncode, command.survivors()) == (130, {})
    assert beyond_loopback(tmp_path / "trace") == set()


def test_a_second_demo_overwrites_nothing(tmp_path):
    def demo():
        result = alea("demo", "--no-dashboard", "--games", "300", "--workers", "0", cwd=tmp_path)
        assert (result.returncode, result.stdout.count("games on")) == (0, sum(run.is_shown for run in RUNS))
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    first, second = demo(), demo()
    assert first.items() < second.items()
    assert len(list(tmp_path.glob("results/runs/*"))) == 2 * len(RUNS)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--games", "0"], "--games cannot be"), (["--results", "file/store"], "Cannot write")],
)
def test_bad_input_is_one_line_before_anything_starts(tmp_path, flags, cause):
    (tmp_path / "file").touch()
    result = alea("demo", "--no-dashboard", *flags, cwd=tmp_path)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, cause in line) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
