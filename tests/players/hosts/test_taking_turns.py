import os

from sim.players.hosts.taking_turns import taking_turns
from tests.players.table import ask, at_rows, needs_confinement


@needs_confinement
def test_a_host_takes_turns_and_the_callers_thread_only_meanwhile(table):
    host = table.host(at_rows([0], "print(os.getpid())"))
    ask(host)
    assert os.sched_getscheduler(int(host.take_output())) == os.SCHED_BATCH
    with taking_turns():
        assert os.sched_getscheduler(0) == os.SCHED_BATCH
    assert os.sched_getscheduler(0) == os.SCHED_OTHER
