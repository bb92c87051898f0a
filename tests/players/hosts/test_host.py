"""What each kind of misbehaviour costs: its own row, and nothing else."""

import os
import signal
from dataclasses import replace

import numpy as np
import psutil
import pytest

from sim.engine.faults import FaultKind
from sim.engine.play import Fixtures, play_games
from sim.engine.rng import Rng
from sim.games import get_game
from sim.players.discovery import discover
from sim.players.hosts.pool import HostPool
from sim.players.hosts.process import OUTPUT_BYTES
from sim.players.limits import LOST_PROCESSES_TO_DISQUALIFY
from tests.players.table import (
    BLOCK,
    GENEROUS,
    KEYS,
    Table,
    ask,
    at_rows,
    bundle,
    lowest_moves,
    needs_confinement,
    play,
    rows,
    source,
)
from tests.support.local_policy import LocalPolicy
from tests.support.waiting import wait_until

LOWEST = "return view.legal[0]"
RANDOM = "return rng.choice(view.legal)"
BURN = (
    "def burn(seconds):\n    end = time.process_time() + seconds\n    while time.process_time() < end: pass"
)


def only_faults(host, guilty, count=40):
    """The faults of the guilty rows, having checked that all other rows are answered."""
    moves, faults = ask(host, count)
    assert sorted(faults) == guilty, faults
    innocent = [row for row in range(count) if row not in guilty]
    assert np.take(moves, innocent).tolist() == np.take(lowest_moves(count), innocent).tolist()
    return [faults[row] for row in guilty]


@pytest.mark.usefixtures("either_system")
@pytest.mark.parametrize("form", ["plain", "compiled", "batch"])
def test_every_form_answers_a_full_batch(table, form):
    body = 'return view["legal"].argmax(axis=1)' if form == "batch" else LOWEST
    host = table.host(source(body, form=form))
    assert ask(host, 2048) == (lowest_moves(2048), {})
    assert (host.decisions, host.observed) == (2048, set())


@pytest.mark.parametrize("form", ["plain", "compiled"])
def test_a_host_plays_216_as_the_same_function_does_here(form):
    game = get_game("216")
    rules, files = game.options().record(2), bundle(source(RANDOM, form=form).replace("chip-trick", "216"))
    ((bot_function,),) = discover([files], GENEROUS)
    fixtures = Fixtures(np.arange(5), np.arange(5), np.zeros((5, 2)))
    with HostPool(game, rules, GENEROUS, lambda _: files) as pool:
        policies = [
            pool.fresh(bot_function),
            LocalPolicy(lambda view, rng: rng.choice(view.legal), game, rules),
        ]
        hosted, here = (play_games(game, rules, "seed", fixtures, [policy]).outcomes for policy in policies)
    assert not hosted["fault"].any()
    assert (hosted == here).all()


def test_the_three_forms_play_the_same_games(table):
    compiled = table.enter(source(RANDOM, form="compiled"))
    batch = table.host(source('return rng.choice(view["legal"])', form="batch"))
    hosts = [table.pool.fresh(compiled), table.pool.fresh(compiled, as_plain=True), batch]
    first, second, third = (play([host]) for host in hosts)
    assert not first["fault"].any()
    assert ((first == second) & (first == third)).all()


@pytest.mark.parametrize("form", ["plain", "compiled", "batch"])
def test_an_exception_forfeits_its_row_and_shows_the_authors_line(table, form):
    host = table.host(at_rows([3, 39], "raise ValueError('no idea')", form=form))
    for fault in only_faults(host, [3, 39]):
        assert fault[:2] == (FaultKind.EXCEPTION, "mine.py:5 ValueError: no idea")
        assert fault.traceback.count("File") == 1
        assert "raise ValueError('no idea')" in fault.traceback
    assert not table.pool.lost_processes


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("0", "0"),
        ("-1", "-1"),
        ("2**64 + view.legal[0]", str(2**64 + lowest_moves(8)[7])),
        ("None", "None"),
        ("'4'", "'4' (a str)"),
        ("4.0", "4.0 (a float)"),
        ("True", "True (a bool)"),
        ("object()", "something of type object"),
    ],
)
def test_a_bad_answer_is_shown_with_the_legal_moves(table, answer, shown):
    (fault,) = only_faults(table.host(at_rows([7], f"return {answer}")), [7])
    legal = ", ".join(str(move) for move in range(13) if rows()[7]["legal"] >> move & 1)
    assert fault[:2] == (FaultKind.ILLEGAL_MOVE, f"returned {shown}, but the legal moves are {legal}")


@pytest.mark.parametrize("answer", ["None", "np.ones(len(view))", "np.zeros(len(view), int)", "[1] * 99"])
def test_a_bad_answer_of_a_batch_bot_forfeits_only_its_cause(table, answer):
    host = table.host(at_rows([7], f"return {answer} if len(view) == 1 else None", form="batch"))
    assert only_faults(host, [7])[0].kind == FaultKind.ILLEGAL_MOVE


@pytest.mark.parametrize("kind", ["np.int64", "np.uint8"])
def test_a_numpy_integer_is_a_move(table, kind):
    assert ask(table.host(source(f"return {kind}(view.legal[0])"))) == (lowest_moves(40), {})


def test_a_storm_of_exceptions_formats_few_tracebacks(table):
    _, faults = ask(table.host(source("return 1 // 0")), 2048)
    assert [fault.message[:27] for fault in faults.values()] == ["mine.py:4 ZeroDivisionError"] * 2048
    assert 1 <= sum(bool(fault.traceback) for fault in faults.values()) <= 10


@pytest.mark.slow
@pytest.mark.usefixtures("either_system")
@pytest.mark.parametrize(
    ("action", "kind", "said"),
    [
        ("os._exit(0)", FaultKind.EXIT, "ended its process with exit status 0"),
        ("sys.exit(0)", FaultKind.EXIT, "mine.py:5 called sys.exit()"),
        ("__import__('ctypes').string_at(0)", FaultKind.CRASH, "mine.py:5 crashed (SIGSEGV)"),
        ("os.abort()", FaultKind.CRASH, "mine.py:5 crashed (SIGABRT)"),
        ("while True: pass", FaultKind.CPU_LIMIT, "mine.py:5 used over 0.05 s of CPU time"),
        (BLOCK, FaultKind.WAIT_LIMIT, "mine.py:5 slept or waited for over 2 s"),
    ],
)
def test_a_lost_process_forfeits_one_row_and_tells_its_cause(strict_table, action, kind, said):
    host = strict_table.host(at_rows([17], action))
    assert only_faults(host, [17])[0][:2] == (kind, said)
    assert strict_table.pool.lost_processes == {host.bot_function: 1}


@needs_confinement
@pytest.mark.parametrize("form", ["plain", "compiled", "batch"])
def test_four_gibibytes_are_over_the_memory_limit(table, form):
    host = table.host(at_rows([0, 17], "print(np.ones(2**29)[-1])", form=form))
    assert [fault.kind for fault in only_faults(host, [0, 17])] == [FaultKind.MEMORY_LIMIT] * 2


@pytest.mark.usefixtures("either_system")
def test_memory_is_limited_to_what_was_asked():
    with Table(replace(GENEROUS, memory=100 * 2**20)) as table:
        # Memory is measured before a request, once the bot has used some CPU time.
        modest = table.host(at_rows([5], "kept[:] = [b'x' * (60 * 2**20)]; burn(0.1)", f"kept = []\n{BURN}"))
        only_faults(modest, [])
        assert ask(modest, 1) == (lowest_moves(1), {})
        greedy = table.host(at_rows([5], f"kept = b'x' * (150 * 2**20); {BLOCK}"))
        assert only_faults(greedy, [5])[0].kind == FaultKind.MEMORY_LIMIT


@pytest.mark.parametrize("form", ["compiled", "batch"])
def test_an_endless_loop_in_the_other_forms_forfeits_one_row(strict_table, form):
    host = strict_table.host(at_rows([17], "while np.all(np.array(rng.random()) < 2): pass", form=form))
    assert only_faults(host, [17])[0].kind == FaultKind.CPU_LIMIT
    assert strict_table.pool.lost_processes == {host.bot_function: 1}


@pytest.mark.parametrize("form", ["plain", "compiled"])
def test_faults_on_both_sides_of_a_lost_process_are_kept(strict_table, form):
    rng = Rng._keyed(int(KEYS[17]))
    _, second_draw = rng.random(), rng.random()
    top = f"""
        def fail(rng):
            if rng.random() != {second_draw}: raise ValueError
            while rng.random() < 2: pass
    """
    text = at_rows([5, 17, 30], "fail(rng)", top, form)
    kinds = [fault.kind for fault in only_faults(strict_table.host(text), [5, 17, 30])]
    assert kinds == [FaultKind.EXCEPTION, FaultKind.CPU_LIMIT, FaultKind.EXCEPTION]


def test_a_batch_bot_too_slow_for_a_full_call_gets_smaller_ones(strict_table):
    body = 'while len(view) > 16: pass\nreturn view["legal"].argmax(axis=1)'
    host = strict_table.host(source(body, form="batch"))
    ask(host, 1)
    only_faults(host, [], count=128)
    assert not strict_table.pool.lost_processes


def test_a_bot_that_always_hangs_is_disqualified_in_mid_batch(strict_table):
    bot_function = strict_table.enter(source("while True: pass"))
    _, faults = ask(strict_table.pool.policy(bot_function, 0))
    assert [faults[row].kind for row in range(40)] == [FaultKind.CPU_LIMIT] * 10 + [
        FaultKind.DISQUALIFIED
    ] * 30
    outcomes = play([strict_table.pool.policy(bot_function, 1), strict_table.host(source(LOWEST))])
    assert (outcomes["fault"][:, :3] == [FaultKind.DISQUALIFIED, 0, FaultKind.DISQUALIFIED]).all()


def test_a_bot_disqualified_by_another_worker_is_not_asked(table):
    host = table.host(source(f"print('asked')\n{LOWEST}"))
    table.pool.lost_processes[host.bot_function] = LOST_PROCESSES_TO_DISQUALIFY
    assert [fault.kind for fault in ask(host)[1].values()] == [FaultKind.DISQUALIFIED] * 40
    assert (host.take_output(), host.decisions) == ("", 0)


@needs_confinement
def test_a_process_is_runnable_only_while_it_wants_a_core(table):
    """The watchdog relies on this to count no queueing as waiting."""
    host = table.host(
        at_rows([1], "threading.Thread(target=burn, args=[10**6]).start()", f"import threading\n{BURN}")
    )
    ask(host, 1)
    assert wait_until(lambda: not host._link.process.is_runnable())
    ask(host, 2)
    assert wait_until(host._link.process.is_runnable)


def test_loading_and_a_first_decision_may_take_longer_than_a_move(strict_table):
    top = f"import functools\n{BURN}\nburn(0.7)\nweights = functools.cache(lambda: burn(0.2))"
    only_faults(strict_table.host(source(f"weights()\n{LOWEST}", top)), [])


def test_a_thread_may_not_think_between_decisions():
    action = "print(os.getpid()); threading.Thread(target=burn, args=[10**6]).start()"
    with Table(replace(GENEROUS, move_time=1)) as table:
        host = table.host(at_rows([0], action, f"import threading\n{BURN}"))
        only_faults(host, [], count=1)
        process = psutil.Process(int(host.take_output()))
        answered = sum(process.cpu_times()[:2])
        wait_until(lambda: sum(process.cpu_times()[:2]) > answered + 1.1)
        fault = ask(host, 1, first=1)[1][0]
    assert fault[:2] == (FaultKind.CPU_LIMIT, "used CPU time in a thread between its decisions")


@pytest.mark.usefixtures("either_system")
def test_a_host_killed_from_outside_is_not_the_bots_fault(table):
    host = table.host(at_rows([0], "print(os.getpid())"))
    ask(host)
    os.kill(int(host.take_output()), signal.SIGKILL)
    only_faults(host, [])


def test_a_bot_that_kills_itself_is_at_fault(table):
    assert only_faults(table.host(at_rows([9], "os.kill(os.getpid(), 9)")), [9])[0].kind == FaultKind.CRASH


@pytest.mark.usefixtures("either_system")
def test_output_is_kept_in_order_and_made_harmless(table):
    action = r"print('é\x1b[2J'); os.write(2, b'raw\xff\n'); __import__('ctypes').CDLL(None).puts(b'C')"
    host = table.host(at_rows([2], action))
    only_faults(host, [])
    assert host.take_output() == "é\\x1b[2J\nraw\ufffd\nC\n"
    assert host.take_output() == ""


@pytest.mark.usefixtures("either_system")
def test_a_megabyte_a_move_is_capped_and_reaches_no_terminal(table, capfd):
    host = table.host(source(f"print('x' * 2**20)\n{LOWEST}"))
    only_faults(host, [])
    output = host.take_output()
    assert OUTPUT_BYTES <= len(output) < OUTPUT_BYTES + 100
    assert "dropped" in output
    assert capfd.readouterr() == ("", "")


@pytest.mark.usefixtures("either_system")
def test_input_finds_nothing_to_read(table):
    assert "EOFError" in only_faults(table.host(at_rows([4], "input()")), [4])[0].message


@pytest.mark.parametrize(
    "line",
    [
        b"{not json",
        b'{"row": 99, "fault": 1, "message": "", "traceback": ""}',
        b'{"row": 0, "fault": 8, "message": "", "traceback": ""}',
        b'{"observed": []}',
        b'{"redo": true}\n' * 4,
    ],
)
def test_a_host_that_talks_nonsense_is_ended(table, line):
    top = "channel = sys._getframe(2).f_locals['channel']"
    action = f"channel._outbox.write({line!r} + b'\\n'); channel._outbox.flush(); {BLOCK}"
    host = table.host(at_rows([0], action, top))
    assert only_faults(host, [0])[0][:2] == (FaultKind.CRASH, "sent data that Alea cannot read")


def test_changing_the_view_or_patching_sim_changes_no_game(table):
    meddling = """
        import sim, sim.games.chip_trick.chips as chips
        move = view.legal[0]
        sim.bot = chips.is_red = None
        view._batch.rows["hand"] = 0
        view._batch.rows["legal"][view._index] = -1
        return move
    """
    other = table.host(source("return view.legal[sum(view.hand) % len(view.legal)]"))
    honest, meddled = (play([table.host(source(body)), other]) for body in (LOWEST, meddling))
    assert not honest["fault"].any()
    assert (honest == meddled).all()
