import pytest

from sim.store import Store
from sim.studies.check import checking
from sim.studies.check.checking import check_bots
from sim.studies.check.request import CheckRequest
from tests.support.bot_files import CAREFUL, LOWEST, write_bot

BATCH_LOWEST = "return view['legal'].argmax(axis=1)"


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Checks one bot, by default at the usual table only."""
    tables = checking._tables

    def call(*parts, every_table=False, move_time=1.0, **options):
        monkeypatch.setattr(
            checking, "_tables", lambda game: list(tables(game))[: None if every_table else 1]
        )
        request = CheckRequest(bot=write_bot(tmp_path, "mine", *parts, **options), move_time=move_time)
        (result,) = check_bots(request, Store(tmp_path))
        return result

    return call


def kinds(result):
    return [(finding.severity, finding.kind) for finding in result.findings]


def test_every_table_is_played_and_each_fault_is_listed_with_its_position(check):
    body = f"""print("thinking")
if len(view.scores) == 6 and view.dice == (1, 1, 1): return 1 // 0
if view.house is not None and view.dice == (2, 2, 2): return 62
if len(view.display) > 4: return None
{LOWEST}"""
    result = check(body, game="216", every_table=True)
    assert sorted(table.players for table in result.tables if not table.rules) == [1, 2, 3, 4, 5, 6]
    assert all(table.games and table.seconds_a_decision for table in result.tables)
    assert kinds(result) == [
        ("failure", "illegal_move"),
        ("failure", "exception"),
        ("warning", "illegal_move"),
    ]
    illegal, raised, unusual = result.findings
    assert (illegal.tables, raised.tables) == (["1 player"], ["6 players"])
    assert "display=8" in unusual.tables[0]
    assert raised.traceback.splitlines()[1:-2] == ['  File "mine.py", line 5, in mine']
    assert "dice=(1, 1, 1)" in raised.position
    assert any("rerolls all dice" in move for move in raised.legal)
    assert result.printed.startswith("thinking\n")
    assert len(result.printed) < 2100
    assert not result.passed


def test_a_cache_is_not_kept_state(check):
    result = check("return seen.setdefault(view.legal, max(view.legal))", "seen = {}")
    assert (result.passed, kinds(result)) == (True, [])
    assert result.tables[0].asked_again > 100


def test_an_unseeded_generator_of_its_own_fails(check):
    result = check("return random.Random().choice(view.legal)", "import random")
    assert kinds(result) == [("failure", "unsteady")]


def test_a_slow_bot_is_checked_on_fewer_decisions(check):
    burn = "end = time.process_time() + 0.3\nwhile time.process_time() < end: pass"
    result = check(f"{burn}\n{CAREFUL}", "import time", move_time=0.55)
    assert result.passed
    assert kinds(result) == [("warning", "clock"), ("warning", "slow")]
    assert 3 <= result.tables[0].decisions < 20


def test_a_bot_that_hangs_is_waited_for_once(check):
    result = check("while True: pass", move_time=0.02, every_table=True)
    assert kinds(result) == [("failure", "cpu_limit"), ("note", "stopped")]
    assert result.findings[0].message.startswith("mine.py:4 ")
    assert [table.faults for table in result.tables] == [1]


def test_a_compiled_bot_must_agree_with_its_plain_self(check):
    result = check(
        "return view.legal[0] if view.legal[-1] * 2**62 * 4 == 0 else view.legal[-1]", form="compiled"
    )
    assert kinds(result) == [("failure", "compiled_differs")]


def test_a_built_in_passes_and_is_compared_with_its_plain_self(tmp_path):
    (result,) = check_bots(CheckRequest(bot="careful", game="chip-trick"), Store(tmp_path))
    assert (result.passed, kinds(result)) == (True, [])
    assert all(table.compared_with_plain for table in result.tables if not table.rules)


@pytest.mark.parametrize(
    ("body", "found"),
    [
        (BATCH_LOWEST, []),
        (f"if len(view) > 1: return rng.choice(view['legal'])\n{BATCH_LOWEST}", [("warning", "batch_size")]),
    ],
)
def test_moves_that_change_with_the_batch_size_are_a_warning(check, body, found):
    result = check(body, form="batch")
    assert (result.passed, kinds(result)) == (True, found)
