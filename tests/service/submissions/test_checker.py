"""Checks do not hold each other up, and they play the rules of the contests that an upload enters."""

import threading

import pytest

from sim.service.access import ORGANISER
from sim.service.settings import Settings
from sim.service.submissions import checker, receipts
from sim.store import Store
from tests.support.bot_files import LOWEST
from tests.support.service import check_all, upload

pytestmark = pytest.mark.slow


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setattr("sim.studies.check.checking._tables", lambda game: [(3, game.options())])
    return Settings(store=Store(tmp_path))


def test_a_sleeper_is_refused_at_its_first_decision(settings):
    upload(settings, "ann", "mine", f"time.sleep(9)\n{LOWEST}", "import time")
    check_all(settings)
    receipt = receipts.receipt(settings.store, ORGANISER, 1)
    assert (receipt.outcome, receipt.check.tables[0].faults) == ("refused", 1)
    assert "slept or waited for over 2 s" in receipt.check.failures[0].message


def test_a_long_check_holds_up_only_its_own_author(settings, monkeypatch):
    started, may_end = threading.Event(), threading.Event()

    def checked(settings, waiting):
        if waiting.id == 1:
            started.set()
            may_end.wait()
        return "refused", None, None

    monkeypatch.setattr(checker, "_checked", checked)
    for author in ("ann", "ann", "bob"):
        upload(settings, author)
    lane = threading.Thread(target=checker.check_next, args=[settings])
    lane.start()
    started.wait()
    check_all(settings)
    outcomes = [receipts.receipt(settings.store, ORGANISER, number).outcome for number in (1, 2, 3)]
    may_end.set()
    lane.join()
    assert outcomes == ["waiting", "waiting", "refused"]


def test_an_entry_that_faults_under_the_contests_rules_is_refused_even_if_it_already_stands(
    settings, monkeypatch
):
    body = f"assert view.rules.limit == 21\n{LOWEST}"
    upload(settings, "ann", "mine", body)
    check_all(settings)
    monkeypatch.setattr(checker, "tables_to_check", lambda *_: [("spring", 4, {"limit": 24})])
    upload(settings, "ann", "mine", body)
    check_all(settings)
    entry, before = receipts.receipts(settings.store, ORGANISER)
    assert (before.outcome, entry.outcome) == ("registered", "refused")
    assert entry.check.failures[0].tables == ["4 players, limit=24, as in the contest spring"]


def test_an_upload_that_a_killed_runner_was_loading_is_cleared(settings, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryDirectory.cleanup", lambda folder: folder._finalizer.detach())
    monkeypatch.setattr(checker, "find", lambda *_: 1 / 0)
    upload(settings, "ann")
    with pytest.raises(ZeroDivisionError):
        checker.check_next(settings)
    assert len(list(settings.store.root.rglob("mine.py"))) == 1
    checker.clear_leftovers(settings.store)
    assert not list(settings.store.root.rglob("mine.py"))
