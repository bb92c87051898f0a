import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import sim
from sim.replay import cache as replay_cache
from sim.replay.cache import ReplayCache
from sim.store import Store
from sim.store.runs import RunFolder
from tests.support.bot_files import write_bot

NOSY = """\
try:
    print(os.getpid(), open({secret!r}).read())
except OSError:
    print(os.getpid(), "denied")
return view.legal[0]"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    store = tmp_path_factory.mktemp("cache")
    (store / "secret").write_text("read")
    bots = [
        write_bot(store, "nosy", NOSY.format(secret=str(store / "secret")), "import os"),
        "random",
        "random",
    ]
    sim.run("chip-trick", bots, games=3, seed=1, fixed_seats=True, name="spring", workers=0, results=store)
    return RunFolder.open(Store(store), "spring")


def carry_on():
    pass


def hosts():
    """They are the children of this process's zygotes."""
    return [host for child in psutil.Process().children() for host in child.children()]


def test_threads_share_one_replay_whose_bot_ran_confined_in_a_process_that_is_gone(folder):
    cache, before = ReplayCache(), hosts()
    for index in (0, 1):  # the threads that started the first game's processes have ended by the second
        with ThreadPoolExecutor(3) as threads:
            first, *others = threads.map(lambda at: cache.game(folder, at, carry_on), [index] * 3)
        assert others == [first, first]
        (printed,) = {step.output for step in first.whole.steps if step.output}
        pid, outcome = printed.split()
        assert (int(pid) != os.getpid(), outcome, first.mismatch) == (True, "denied", None)
    assert hosts() == before


def test_giving_up_ends_the_bots_process_and_frees_the_cache(folder):
    cache, before = ReplayCache(), hosts()

    def give_up_once_it_runs():
        if hosts() != before:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.game(folder, 0, give_up_once_it_runs)
    assert hosts() == before
    assert cache.game(folder, 0, carry_on).whole.repeats


def test_a_full_cache_keeps_the_latest_game(folder, monkeypatch):
    monkeypatch.setattr(replay_cache, "MOST_STEPS", 1)
    cache = ReplayCache()
    first, second = (cache.game(folder, index, carry_on) for index in (0, 1))
    assert cache.game(folder, 1, carry_on) is second
    assert cache.game(folder, 0, carry_on) is not first
