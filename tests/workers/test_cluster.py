"""Workers on a real cluster whose nodes share no disk with the caller."""

import json
import shutil
import signal
import sys
from pathlib import Path

import pytest

import sim
from sim import bundled
from tests.support.bot_files import write_bot
from tests.support.cluster import address_of, open_cluster
from tests.support.processes import ALEA, addresses_in, traced
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.ray, pytest.mark.slow]

DRIVER = """
import json, sys, time
from pathlib import Path
from sim.errors import AleaError
from sim.workers.opening import WorkerLost, open_workers
from tests.support import tasks
from tests.support.waiting import wait_until

folder = Path.cwd()
try:
    with open_workers({count}, {address!r}) as workers:
        wait_until(lambda: workers.slots() >= {slots})
{body}
except AleaError as error:
    sys.exit(str(error))
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    (folder / "manifest.json").touch()
    return folder


@pytest.fixture(scope="module")
def cluster(store):
    with open_cluster(hidden=store) as cluster:
        yield cluster


def driver(cluster, *lines, count=None, slots=1, address=None):
    body = "\n".join(" " * 8 + line for line in lines)
    script = DRIVER.format(count=count, address=address or cluster.address, slots=slots, body=body)
    return [sys.executable, "-c", script]


def test_both_nodes_play_without_the_store_and_the_driver_touches_no_other_host(cluster, store, tmp_path):
    (tmp_path / "meeting").mkdir()
    words = driver(
        cluster,
        f"arguments = folder / 'meeting', 2, {str(store)!r}, workers.share('a deck')",
        "futures = [workers.submit(tasks.look, *arguments) for _ in range(2)]",
        "print(json.dumps(sorted(future.result() for future in futures)))",
        slots=2,
    )
    with cluster.drive(traced(words, tmp_path / "trace"), cwd=tmp_path) as command:
        result = command.wait()
        assert (result.stderr, command.survivors()) == ("", {})
    assert json.loads(result.stdout) == [[node, [], "a deck", [1, 1, "1"]] for node in ("node1", "node2")]
    touched = {str(address) for address in addresses_in(tmp_path / "trace") if not address.is_loopback}
    assert touched - {"::", "0.0.0.0"} == {"10.77.0.1", "10.77.0.2"}  # nodes call the driver back


def test_count_caps_the_slots_and_a_killed_driver_frees_them(cluster, tmp_path):
    words = driver(
        cluster,
        "for name in 'ab': workers.submit(tasks.sleep_with_child, folder / name)",
        "wait_until((folder / 'a').exists)",
        "time.sleep(3)",
        "print('slots', workers.slots(), flush=True)",
        "time.sleep(600)",
        count=1,
    )

    def playing():
        lines = [*cluster.processes("node1").values(), *cluster.processes("node2").values()]
        return [line for line in lines if "ray::Slot" in line or "time.sleep(600)" in line]

    with cluster.drive(words, cwd=tmp_path) as command:
        command.wait_for("slots")
        assert (command.stdout, len(playing()), (tmp_path / "b").exists()) == ("slots 1\n", 2, False)
        command.send(signal.SIGKILL)
        assert command.survivors() == {}
    wait_until(lambda: not playing(), 30, playing)


def test_a_wrong_token_is_refused(cluster, tmp_path):
    (tmp_path / "token").write_text("0" * 64)
    with cluster.drive(driver(cluster), env={"RAY_AUTH_TOKEN_PATH": tmp_path / "token"}) as command:
        assert "needs its token" in command.wait().stderr


def test_a_node_with_another_alea_is_refused_by_name_when_it_joins_later(cluster, tmp_path):
    shutil.copytree(Path(sim.__file__).parent, tmp_path / "other/sim")
    shutil.copytree(bundled.folder("bots"), tmp_path / "other/bots")
    with (tmp_path / "other/sim/errors.py").open("a") as source:
        source.write("# another version\n")
    words = driver(cluster, "print('ready', flush=True)", "workers.submit(time.sleep, 600).result()", slots=2)
    with cluster.drive(words) as command:
        command.wait_for("ready")
        node = cluster.add_node({"PYTHONPATH": tmp_path / "other"})
        message = command.wait().stderr
    cluster.kill(node)
    assert f"Node {node} (10.77.0.3) has Alea {bundled.version()}+" in message
    assert bundled.fingerprint() in message
    assert message.count("\n") == 1


def test_a_node_without_alea_is_refused_by_name_before_any_task(cluster, tmp_path):
    (tmp_path / "sim.py").write_text("raise ModuleNotFoundError('sim')")
    node = cluster.add_node({"PYTHONPATH": tmp_path})
    with cluster.drive(driver(cluster, "print('opened')", count=1)) as command:
        result = command.wait()
    cluster.kill(node)
    assert f"Node {node} " in result.stderr
    assert "has no Alea" in result.stderr
    assert result.stdout == ""


NO_LANDLOCK = "from sim.players.confine import landlock\nlandlock.version = lambda: 0\n"


@pytest.fixture
def node_without_landlock(cluster, tmp_path):
    (tmp_path / "mock").mkdir()
    (tmp_path / "mock/sitecustomize.py").write_text(NO_LANDLOCK)
    node = cluster.add_node({"PYTHONPATH": tmp_path / "mock"})
    yield f"Node {node} ({address_of(node)}) cannot confine bots: Landlock"
    cluster.kill(node)


def test_a_command_warns_of_a_node_without_landlock_and_the_service_refuses_it(
    cluster, node_without_landlock, tmp_path
):
    write_bot(tmp_path, "mine")
    for bots, warnings in (("mine.py,random", 1), ("ducker,random", 0)):
        words = [ALEA, "run", "chip-trick", "--bots", bots, "--games", 12, "--address", cluster.address]
        with cluster.drive(words, cwd=tmp_path) as command:
            result = command.wait()
        assert (result.returncode, result.stderr.count(node_without_landlock)) == (0, warnings)

    script = f"""
import socket
from sim.service import settings
from sim.service.jobs import runner
from sim.store import Store
from tests.support.waiting import wait_until
with runner._open_workers(settings.Settings(store=Store.named(), address={cluster.address!r})) as workers:
    wait_until(lambda: workers.slots() >= 2)
    futures = [workers.submit(socket.gethostname) for _ in range(300)]
    print(sorted({{future.result() for future in futures}}), workers.slots())
"""
    with cluster.drive([sys.executable, "-c", script], cwd=tmp_path) as command:
        result = command.wait()
    assert result.stdout == "['node1', 'node2'] 2\n"
    assert result.stderr.startswith(node_without_landlock)
    assert "It is refused" in result.stderr


# Last, since it leaves the cluster with one node.
def test_a_lost_node_loses_only_its_own_task(cluster, tmp_path):
    words = driver(
        cluster,
        "futures = [workers.submit(tasks.hold, folder) for _ in range(2)]",
        "wait_until(lambda: any(future.done() for future in futures) and workers.slots() == 1)",
        "(folder / 'go').touch()",
        "print(sorted(repr(future.exception() or future.result()) for future in futures))",
        "print(workers.submit(tasks.hold, folder).result())",
        slots=2,
    )
    with cluster.drive(words, cwd=tmp_path) as command:
        command.wait_for(lambda: (tmp_path / "node1").exists() and (tmp_path / "node2").exists())
        cluster.kill("node2")
        result = command.wait()
    outcomes = ["'node1'", "WorkerLost('A worker on node2 (10.77.0.2) died.')"]
    assert (result.stdout, result.stderr) == (f"{outcomes}\nnode1\n", "")
