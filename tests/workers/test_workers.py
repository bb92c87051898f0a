"""What tasks can rely on, in this process and on an embedded Ray."""

import operator
import os
import pickle
import socket
import subprocess
import sys
from concurrent.futures import CancelledError
from pathlib import Path

import pytest

from sim.errors import AleaError
from sim.workers.opening import WorkerLost, open_workers
from tests.support import tasks
from tests.support.waiting import PATIENCE_SECONDS, wait_until

pytestmark = pytest.mark.ray


@pytest.fixture(scope="module")
def on_ray():
    with open_workers(2) as workers:
        yield workers


@pytest.fixture(params=["in this process", "on Ray"])
def workers(request):
    if request.param == "on Ray":
        yield request.getfixturevalue("on_ray")
    else:
        with open_workers(0) as workers:
            yield workers


def result(workers, function, *args):
    return workers.submit(function, *args).result(PATIENCE_SECONDS)


def meet_everywhere(workers, folder):
    folder.mkdir()
    return {future.result() for future in [workers.submit(tasks.meet, folder, 2) for _ in range(2)]}


def test_each_future_gets_the_result_of_its_own_task(workers):
    futures = [workers.submit(operator.mul, number, number) for number in range(50)]
    assert [future.result(PATIENCE_SECONDS) for future in futures] == [number**2 for number in range(50)]


def test_large_arguments_and_results_arrive_whole(workers):
    content = bytes(range(256)) * 20_000
    assert result(workers, operator.add, content, b"end") == content + b"end"


def test_a_shared_value_can_sit_anywhere_in_the_arguments(workers):
    numbers = workers.share([1, 2, 3])
    assert numbers.get() == [1, 2, 3]
    assert result(workers, tasks.add_shared, {"numbers": numbers, "extra": 10}) == 16


def test_a_long_task_tells_its_progress_and_stops_when_it_is_forgotten(on_ray):
    heard = []
    futures = [
        on_ray.submit(tasks.report_until_stopped, done, on_progress=heard.append) for done in (5, 6, 7)
    ]
    assert wait_until(lambda: on_ray.listen() or {5, 6} <= set(heard))
    on_ray.forget()
    assert [type(future.exception(PATIENCE_SECONDS)) for future in futures] == [CancelledError] * 3
    assert 7 not in heard
    assert result(on_ray, operator.neg, 1) == -1


def test_an_error_comes_back_as_itself(workers):
    with pytest.raises(AleaError) as caught:
        result(workers, tasks.refuse)
    assert (type(caught.value), str(caught.value)) == (AleaError, "No such deck.")


def test_an_error_that_cannot_be_pickled_keeps_its_words_and_traceback(on_ray):
    with pytest.raises(RuntimeError, match="Awkward: this and that") as caught:
        result(on_ray, tasks.raise_awkward)
    assert "in raise_awkward" in caught.value.__notes__[0]


def test_a_shared_value_does_not_travel_with_each_task(on_ray):
    assert len(pickle.dumps(on_ray.share(bytes(1_000_000)))) < 200


def test_the_same_two_processes_run_every_task_and_keep_their_globals(on_ray, tmp_path):
    both = meet_everywhere(on_ray, tmp_path / "meeting")
    numbers = on_ray.share([1])
    futures = []
    for _ in range(20):
        on_ray.submit(tasks.add_shared, {"numbers": numbers, "extra": 0})  # Ray lends out a waiting CPU
        futures.append(on_ray.submit(tasks.count_calls))
    calls = [future.result(PATIENCE_SECONDS) for future in futures]
    assert on_ray.slots() == len(both) == 2
    assert {process for process, _ in calls} <= both
    assert len(set(calls)) == 20


def test_a_dead_worker_loses_its_task_once_and_is_replaced(on_ray, tmp_path):
    numbers = on_ray.share([5])
    before = meet_everywhere(on_ray, tmp_path / "before")
    with pytest.raises(WorkerLost):
        result(on_ray, tasks.note_and_die, tmp_path / "log")
    after = meet_everywhere(on_ray, tmp_path / "after")
    wait_until(lambda: on_ray.slots() == 2)
    assert (tmp_path / "log").read_text() == "ran\n"
    assert len(before & after) == 1
    futures = [on_ray.submit(tasks.add_shared, {"numbers": numbers, "extra": 0}) for _ in range(4)]
    assert [future.result(PATIENCE_SECONDS) for future in futures] == [5] * 4


def test_libraries_use_one_thread_in_a_worker(on_ray):
    assert result(on_ray, tasks.thread_pools) == (1, 1, "1")


def test_workers_see_the_users_home_where_compiled_code_is_cached(on_ray):
    assert result(on_ray, Path.home) == Path.home()


def test_no_workers_means_this_process_at_once():
    steps = []
    with open_workers(0, while_starting=lambda: steps.append("started")) as workers:
        future = workers.submit(os.getpid)
        assert (steps, workers.slots(), future.result(0)) == (["started"], 1, os.getpid())


@pytest.mark.parametrize(
    ("count", "address", "words"),
    [
        (-1, None, "cannot be -1 workers"),
        (100_000, None, "100000 workers are too many for this machine"),
        (0, "127.0.0.1:6379", "Remove one of them"),
        (None, "local", "not a Ray address"),
        (None, "", "not a Ray address"),
        (None, "127.0.0.1:port", "not a Ray address"),
        (None, "ray://127.0.0.1:10001", "not a Ray address"),
    ],
)
def test_impossible_requests_are_refused(count, address, words):
    with pytest.raises(AleaError, match=words), open_workers(count, address):
        pass


def test_an_address_where_nothing_listens_is_refused():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(AleaError, match=f"Cannot reach .*{address}"), open_workers(None, address):
            pass


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "10000 100000"}, 1),
        ({"cpu.max": "6400000 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="Only root can mount.")
def test_usable_cores_obey_affinity_and_a_containers_quota(tmp_path, files, cores):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    program = (
        "import os; os.cpu_count, os.sched_getaffinity = lambda: 16, lambda _: set(range(8));"
        "from sim.workers.opening import usable_cores; print(usable_cores())"
    )
    in_a_container = 'mount --bind "$0" /sys/fs/cgroup && exec "$@"'
    command = ["unshare", "--mount", "sh", "-c", in_a_container, tmp_path, sys.executable, "-c", program]
    assert int(subprocess.check_output(command)) == cores
