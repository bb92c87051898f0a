"""Real commands, stopped in every way, end with the games of an undisturbed run."""

import json
import random
import signal
import sys
import time

import psutil
import pytest

import sim
from sim.store import Store
from sim.store.runs import RunFolder
from tests.support.cluster import open_cluster, unshare_as_root
from tests.support.plans import plan_run
from tests.support.processes import ALEA, Command, alea, require, run

pytestmark = pytest.mark.slow

GAMES = 60_000
BOTS = "hasty,thrifty"
# Small shards, so that a signal often finds a file half written.
IN_SMALL_SHARDS = "import sim.tournament.play.pacing as p, sim.cli; p.MOST_GAMES = 600; sim.cli.main()"


@pytest.fixture(scope="module")
def digest(tmp_path_factory):
    return sim.run("216", BOTS, GAMES, seed=1, workers=0, results=tmp_path_factory.mktemp("calm")).report()[
        "digest"
    ]


@pytest.fixture
def folder(tmp_path):
    plan = plan_run("216", BOTS, Store(tmp_path), games=GAMES, seed=1)
    return RunFolder.create(Store(tmp_path), "run", plan.manifest, plan.copies())


def resuming(folder, *flags):
    return [
        sys.executable,
        "-c",
        IN_SMALL_SHARDS,
        "resume",
        "run",
        "--results",
        folder.store,
        "--json",
        *flags,
    ]


def wait_for_shards(command, folder, more=1):
    before = len(folder.shards_on_disk())
    command.wait_for(lambda: len(folder.shards_on_disk()) >= before + more)


def assert_finishes(folder, digest):
    report = json.loads(alea("resume", "run", "--results", folder.store, "--workers", 0, "--json").stdout)
    assert (report["digest"], report["games"], report["warnings"]) == (digest, GAMES, [])
    numbers = sim.open_run("run", results=folder.store).games().collect()["game"]
    assert numbers.to_list()[::2] == list(range(GAMES))
    assert {path.name for path in (folder.path / "shards").iterdir()} == set(
        map(str, folder.shards_on_disk())
    )


@pytest.mark.ray
@pytest.mark.long
def test_sigkill_at_twenty_random_moments(folder, digest):
    chance = random.Random(1)
    for attempt in range(20):
        with Command(resuming(folder, "--workers", 0 if attempt % 10 else 2)) as command:
            wait_for_shards(command, folder)
            time.sleep(chance.uniform(0, 0.03))
            command.send(signal.SIGKILL)
            assert command.wait().returncode == -signal.SIGKILL
            assert not command.survivors()
    assert_finishes(folder, digest)


@pytest.mark.ray
def test_ctrl_c_and_sigterm_stop_with_the_command_that_resumes(folder, digest):
    for sent, whole_group in ((signal.SIGINT, True), (signal.SIGTERM, False)):
        with Command(resuming(folder, "--workers", 2)) as command:
            wait_for_shards(command, folder, 3)
            command.send(sent, whole_group)
            ended = command.wait()
            assert (ended.returncode, ended.stdout) == (130, "")
            assert ended.stderr.splitlines()[-1].endswith(f"alea resume run --results {folder.store}")
            assert "Traceback" not in ended.stderr
            assert not command.survivors()
    assert_finishes(folder, digest)


@pytest.mark.ray
def test_a_killed_worker_is_replaced(folder, digest):
    with Command(resuming(folder, "--workers", 2)) as command:
        wait_for_shards(command, folder, 5)
        workers = [pid for pid, title in command.processes().items() if title.startswith("ray::")]
        assert workers
        for pid in workers:
            psutil.Process(pid).kill()
        assert json.loads(command.wait().stdout)["digest"] == digest
        assert not command.survivors()


def test_a_full_disk_stops_with_the_command_that_resumes(folder, digest, tmp_path_factory):
    require("unshare", "mount")
    small = tmp_path_factory.mktemp("small")
    script = """mount -t tmpfs -o size=200k tmpfs "$1" || exit 99; cp -r "$2/runs" "$1"
        "$3" resume run --results "$1" --workers 0; status=$?; cp -r "$1/runs" "$2"; exit $status"""
    ended = run([*unshare_as_root(), "--mount", "sh", "-c", script, "sh", small, folder.store, ALEA])
    if ended.returncode == 99 or ended.stderr.startswith("unshare:"):
        pytest.skip("this system does not allow namespaces")
    assert ended.returncode == 2
    assert "No space left" in ended.stderr
    assert ended.stderr.endswith(f"alea resume run --results {small}\n")
    assert folder.shards_on_disk()
    assert_finishes(folder, digest)


@pytest.mark.ray
def test_a_cluster_without_the_store_gives_the_local_digest_even_if_a_node_dies(tmp_path):
    (tmp_path / "mine.py").write_text(
        'from sim import bot\n@bot("216")\ndef mine(view, rng):\n    return view.legal[0]\n'
    )
    (tmp_path / "deck.csv").write_text("kind,points,copies\npair,30,9\nstraight,40,9\n")
    words = [
        "run",
        "216",
        "--bots",
        "hasty,mine.py",
        "--rule",
        "deck=deck.csv",
        "--games",
        15_000,
        "--seed",
        1,
        "--json",
    ]
    local = json.loads(alea(*words, "--workers", 0, cwd=tmp_path).stdout)
    with open_cluster(hidden=tmp_path) as cluster:
        words = [sys.executable, "-c", IN_SMALL_SHARDS, *words, "--address", cluster.address, "--name", "far"]
        with cluster.drive(words, cwd=tmp_path) as command:
            command.wait_for(
                lambda: any("sim.players" in title for title in cluster.processes("node2").values())
            )
            assert command.returncode is None
            cluster.kill("node2")
            ended = command.wait()
    assert ended.returncode == 0, ended.stderr
    assert json.loads(ended.stdout)["digest"] == local["digest"]
