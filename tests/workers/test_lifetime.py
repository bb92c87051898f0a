"""Embedded Ray leaves its caller, the machine and the network as it found them."""

import json
import signal
import sys
from pathlib import Path

import psutil
import pytest

import sim
from sim.errors import AleaError
from sim.workers.opening import open_workers
from tests.support import tasks
from tests.support.processes import Command, beyond_loopback, run, traced
from tests.support.waiting import PATIENCE_SECONDS, wait_until

pytestmark = [pytest.mark.ray, pytest.mark.slow]

BYSTANDER = """
import json, os, signal, sys
from sim.workers.opening import open_workers
from tests.support import tasks

def state():
    return dict(os.environ), os.getcwd(), [signal.getsignal(n) for n in signal.valid_signals()], sys.path[:]

sys.path.insert(0, os.getcwd())
before = state()
with open_workers(1) as workers:
    package = workers.submit(tasks.chatter).result()
    folder = str(workers.submit(os.getcwd).result())
    during = state()
print(json.dumps({"package": package, "folder": folder, "same": before == during == state(),
                  "imported": "ray" in sys.modules}))
"""

INTERRUPTED = """
import pathlib, signal, sys
from sim.workers.opening import open_workers
from tests.support import tasks

signal.signal(signal.SIGTERM, signal.default_int_handler)
try:
    with open_workers(1) as workers:
        workers.submit(tasks.sleep_with_child, pathlib.Path(sys.argv[1])).result()
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """One traced run, in surroundings that each break a plain `ray.init`."""
    root = tmp_path_factory.mktemp("awkward")
    work, home, temp = root / "work", root / "home", root / ("a long temp folder " * 4)
    for folder in (work / "bots", home, temp):
        folder.mkdir(parents=True)
    for name in ("sim.py", "ray.py", "bots/__init__.py"):
        (work / name).write_text("raise SystemExit('the wrong module')")
    (work / "play.py").write_text(BYSTANDER)
    env = {"HOME": home, "TMPDIR": temp, "RAY_ADDRESS": "127.0.0.1:1", "RAY_USAGE_STATS_ENABLED": 1}
    result = run(traced([sys.executable, "-P", "play.py"], root / "trace"), cwd=work, env=env)
    assert result.returncode == 0, result.stderr
    return {"root": root, "result": result, "temp": temp, **json.loads(result.stdout.splitlines()[-1])}


def test_ray_touches_only_loopback(awkward):
    assert beyond_loopback(awkward["root"] / "trace") == set()


def test_neither_ray_nor_a_task_prints_to_the_callers_output(awkward):
    assert (len(awkward["result"].stdout.splitlines()), awkward["result"].stderr) == (1, "")


def test_a_users_modules_do_not_shadow_ours_in_workers(awkward):
    assert awkward["package"] == sim.__file__


def test_the_caller_keeps_its_environment_and_signals_and_never_imports_ray(awkward):
    assert (awkward["same"], awkward["imported"]) == (True, False)


def test_no_file_is_left_behind(awkward):
    assert not Path(awkward["folder"]).exists()
    assert [*(awkward["root"] / "home").iterdir(), *awkward["temp"].iterdir()] == []


@pytest.mark.parametrize("moment", ["starting", "playing"])
@pytest.mark.parametrize(
    ("sent", "whole_group", "status"),
    [(signal.SIGINT, True, 130), (signal.SIGTERM, False, 130), (signal.SIGKILL, True, -signal.SIGKILL)],
)
def test_a_signal_reaches_the_caller_and_leaves_nothing(tmp_path, moment, sent, whole_group, status):
    with Command([sys.executable, "-c", INTERRUPTED, tmp_path / "playing"]) as command:
        server = command.wait_for(
            lambda: [i for i, line in command.processes().items() if "gcs_server" in line]
        )
        folder = Path(psutil.Process(server[0]).cwd())
        if moment == "playing":
            command.wait_for((tmp_path / "playing").exists)
        command.send(sent, whole_group)
        result = command.wait()
        assert (result.returncode, result.stderr) == (status, "")
        assert command.survivors() == {}
        assert not folder.exists()


def test_an_error_while_starting_stops_ray():
    before = set(psutil.Process().children(recursive=True))

    def fail_once_ray_is_starting():
        wait_until(lambda: len(set(psutil.Process().children(recursive=True)) - before) >= 3)
        raise AleaError("A bot does not load.")

    with pytest.raises(AleaError, match="does not load"), open_workers(1, None, fail_once_ray_is_starting):
        pass
    assert set(psutil.Process().children(recursive=True)) <= before


def test_two_rays_in_one_process_are_independent_and_the_death_of_one_ends_its_tasks(tmp_path):
    with open_workers(1) as lasting, open_workers(1) as doomed:
        raylet = psutil.Process(doomed.submit(tasks.count_calls).result()[0]).parent()
        unfinished = doomed.submit(tasks.sleep_with_child, tmp_path / "playing")
        wait_until((tmp_path / "playing").exists)
        raylet.kill()
        wait_until(unfinished.done)
        with pytest.raises(AleaError, match="Ray stopped"):
            doomed.submit(abs, -1).result(PATIENCE_SECONDS)
        assert lasting.submit(abs, -1).result(PATIENCE_SECONDS) == 1
