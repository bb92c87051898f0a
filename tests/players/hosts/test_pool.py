import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from sim.errors import AleaError
from sim.players.hosts import link, pool
from sim.players.hosts.forked import close_zygotes
from sim.players.limits import Limits
from tests.players.table import ask, at_rows, lowest_moves, needs_confinement
from tests.support.waiting import wait_until

TELL_PID = at_rows([0], "print(os.getpid())")
PARENT = """
import sys
from sim.players.hosts import link
from sim.players.limits import Limits
from tests.players.table import Table, ask, at_rows
if sys.argv[1] == "False":
    link.confinement_gap = lambda: "as on macOS or Windows"
try:
    with Table(Limits(move_time=100)) as table:
        host = table.host(at_rows([1], "while True: pass"))
        ask(host, 1)
        print("asking", flush=True)
        ask(host)
except KeyboardInterrupt:
    print("interrupted", table.pool.lost_processes)
"""


def pid_of(host):
    assert ask(host) == (lowest_moves(40), {})
    return int(host.take_output())


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_each_occurrence_keeps_a_process_of_its_own(table):
    bot_function = table.enter(TELL_PID)
    first, second, again = (pid_of(table.pool.policy(bot_function, occurrence)) for occurrence in (0, 1, 0))
    assert first == again != second
    assert pid_of(table.pool.fresh(bot_function)) not in (first, second)


@needs_confinement
def test_the_least_recently_asked_for_host_is_closed(table):
    bot_function = table.enter(TELL_PID)
    pids = [pid_of(table.pool.policy(bot_function, occurrence)) for occurrence in range(pool.MAX_HOSTS)]
    table.pool.policy(bot_function, 0)
    table.pool.policy(bot_function, pool.MAX_HOSTS)
    assert [pid for pid in pids if not psutil.pid_exists(pid)] == [pids[1]]


@pytest.mark.usefixtures("either_system")
def test_closing_leaves_no_host_folder_or_open_file(table):
    bot_function = table.enter(at_rows([0], "print(os.getpid(), os.getcwd())"))
    open_files = psutil.Process().num_fds()
    host = table.pool.fresh(bot_function)
    ask(host)
    pid, folder = host.take_output().strip().split(" ", 1)
    table.pool.close()
    del host
    assert not psutil.pid_exists(int(pid))
    assert not Path(folder).parent.exists()
    assert wait_until(lambda: psutil.Process().num_fds() <= open_files, 20)


@needs_confinement
@pytest.mark.parametrize(("most_bytes", "kept"), [(2**40, [2, 3, 4, 5]), (0, [4, 5])])
def test_hosts_are_kept_for_the_next_shard_while_memory_allows(table, monkeypatch, most_bytes, kept):
    """First go the hosts that the shard does not need, and then those that it will need last."""
    for name, value in {
        "MAX_HOSTS": 6,
        "_ALWAYS_KEPT": 2,
        "_MOST_BYTES": most_bytes,
        "_LEAST_FREE_SHARE": 0,
    }.items():
        monkeypatch.setattr(pool, name, value)
    bot_function = table.enter(TELL_PID)
    pids = [pid_of(table.pool.policy(bot_function, occurrence)) for occurrence in range(6)]
    table.pool.make_room(
        [(bot_function, 2), (bot_function, 3)], [(bot_function, occurrence) for occurrence in range(2, 12)]
    )
    assert [occurrence for occurrence, pid in enumerate(pids) if psutil.pid_exists(pid)] == kept


@needs_confinement
def test_hosts_outlive_the_thread_that_started_them(table):
    close_zygotes()
    pids = []
    thread = threading.Thread(target=lambda: pids.append(pid_of(table.host(TELL_PID))))
    thread.start()
    thread.join()
    assert pids == [pid_of(table.host(TELL_PID))]


@needs_confinement
def test_a_killed_zygote_is_replaced_and_no_bot_is_blamed(table):
    host = table.host(TELL_PID)
    first = psutil.Process(pid_of(host))
    first.parent().kill()
    assert wait_until(lambda: not is_running(first), 20)
    assert pid_of(host) != first.pid
    assert not table.pool.lost_processes


@pytest.mark.slow
@pytest.mark.usefixtures("either_system")
@pytest.mark.parametrize(("sent", "said"), [(signal.SIGKILL, ""), (signal.SIGINT, "interrupted {}\n")])
def test_nothing_outlives_a_parent_that_is_killed_or_interrupted(tmp_path, sent, said):
    with subprocess.Popen(
        [sys.executable, "-c", PARENT, str(link.can_confine())],
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(__file__).parents[3],
        env={**os.environ, "TMPDIR": str(tmp_path)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as parent:
        assert parent.stdout.readline() == "asking\n"
        family = psutil.Process(parent.pid).children(recursive=True)
        assert len(family) >= 2
        assert any(tmp_path.iterdir())
        wait_until(lambda: any(each.status() == psutil.STATUS_RUNNING for each in family))
        os.killpg(parent.pid, sent)
        assert parent.stdout.read() == said
    assert wait_until(lambda: not any(map(is_running, family)), 20)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("move_time", [0, -1, float("nan"), float("inf")])
def test_a_time_limit_must_be_a_positive_number(move_time):
    with pytest.raises(AleaError, match="move time"):
        Limits(move_time=move_time)
