"""The functions behind the pages and routes refuse whoever lacks the right."""

from datetime import timedelta

import pytest

from sim.errors import AleaError
from sim.players.naming import resolve_one
from sim.replay.replayer import Replayer
from sim.reports import run
from sim.service import access, visibility
from sim.service.access import ORGANISER, VISITOR, NotAllowedError, OverLimitError, Viewer
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.jobs import job_queue
from sim.service.settings import MOST_BOTS_AN_AUTHOR, MOST_UPLOAD_BYTES, Settings
from sim.service.submissions import checker, receipts
from sim.stats.summary import FAULT, OUTPUT
from sim.store import Store
from sim.store.files import StoreWriteError
from sim.store.registry import Registry
from sim.tournament.runner import PlayContext, start_run
from tests.support.bot_files import bot_source, now_and_then, write_bot
from tests.support.plans import plan_run
from tests.support.service import check_all, jobs_with, upload

ANN, BOB = Viewer("author", "ann"), Viewer("author", "bob")


@pytest.fixture
def settings(tmp_path):
    return Settings(store=Store(tmp_path / "store"))


@pytest.fixture
def quick_checks(monkeypatch):
    monkeypatch.setattr("sim.studies.check.checking._tables", lambda game: [(3, game.options())])


def test_the_user_at_this_machine_is_the_organiser_only_until_a_token_is_issued(settings):
    assert access.identify(settings, None, True) == ORGANISER
    assert access.identify(settings, None, False) == VISITOR
    assert access.identify(settings.model_copy(update={"is_on_loopback": False}), None, True) == VISITOR
    token = access.issue(settings.store, ["Ann"])["Ann"]
    assert access.identify(settings, token, False) == ("author", "Ann")
    assert access.identify(settings, None, True) == access.identify(settings, token[:-1], True) == VISITOR
    assert access.revoke(settings.store, "ann")
    assert access.identify(settings, token, True) == access.identify(settings, None, True) == VISITOR


def test_tokens_are_stored_hashed_and_a_new_one_replaces_the_old(settings):
    old, new = (access.issue(settings.store, [name])["Ann"] for name in ("Ann", "ANN"))
    assert [access.identify(settings, token, False).role for token in (old, new)] == ["visitor", "author"]
    stored = b"".join(path.read_bytes() for path in settings.store.root.rglob("*") if path.is_file())
    assert b"Ann" in stored
    assert new.encode()[5:] not in stored


@pytest.mark.usefixtures("quick_checks")
@pytest.mark.parametrize("stranger", [VISITOR, BOB])
def test_nothing_of_anothers_can_be_submitted_read_or_retired(settings, stranger):
    receipt, store = upload(settings, "ann"), settings.store
    check_all(settings)
    job = jobs_with(store)[0]
    for attempt in (
        lambda: receipts.receive(settings, stranger, "a.py", b"", author="ANN"),
        lambda: receipts.receipt(store, stranger, receipt.id),
        lambda: receipts.source(store, stranger, "chip-trick", "ann", "mine"),
        lambda: receipts.retire(store, stranger, "chip-trick", "ann", "mine"),
        lambda: job_queue.cancel(store, stranger, job.id),
        lambda: job_queue.resume(store, stranger, job.id),
    ):
        with pytest.raises(NotAllowedError):
            attempt()
    assert receipts.receipts(store, BOB) == []
    assert job.seed not in job_queue.job(store, stranger, job.id).model_dump_json()
    for owner in (ANN, ORGANISER):
        assert receipts.source(store, owner, "chip-trick", "ann", "mine") == {
            "mine.py": bot_source("mine").encode()
        }
    receipts.retire(store, ANN, "chip-trick", "ann", "mine")
    assert Registry(store).standing() == []


def test_uploads_past_a_limit_are_refused_and_not_kept(settings, monkeypatch):
    settings = settings.model_copy(update={"submissions_an_hour": 2})
    with pytest.raises(OverLimitError, match="10 MB"):
        receipts.receive(settings, ANN, "a.py", bytes(MOST_UPLOAD_BYTES + 1))
    with pytest.raises(AleaError, match="not a bot"):
        receipts.receive(settings, ANN, "a.exe", b"")
    assert [upload(settings, author).id for author in ("ann", "ann", "bob")] == [1, 2, 3]
    later = receipts.receipt(settings.store, ANN, 1).received + timedelta(minutes=10, seconds=30)
    monkeypatch.setattr(receipts, "now", lambda: later)
    with pytest.raises(OverLimitError, match=r"2 times an hour\. Try again in 50 min"):
        upload(settings, "ann")
    monkeypatch.setattr(receipts, "confinement_gap", lambda: "Bots are not confined.")
    with pytest.raises(NotAllowedError, match="takes no uploads"):
        upload(settings, "bob")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("../../up/a.py", "def broken(:", "a.py:1"),
        (
            "C:\\Users\\ann\\Two Bots.PY",
            bot_source("one") + bot_source("two"),
            "Two Bots.py holds several bots",
        ),
        ("a.zip", "not a zip", "a.zip: the zip is damaged"),
        ("a.py", bot_source("a", "return 1 / 0"), "a.py:4 ZeroDivisionError"),
    ],
)
@pytest.mark.usefixtures("quick_checks")
def test_a_broken_upload_is_refused_with_its_cause_and_no_path_of_the_server(
    settings, name, content, message
):
    number = receipts.receive(settings, ANN, name, content.encode()).id
    check_all(settings)
    receipt = receipts.receipt(settings.store, ANN, number)
    assert (receipt.outcome, Registry(settings.store).versions()) == ("refused", [])
    assert receipt.check.failures[0].message.startswith(message)
    assert "/tmp" not in receipt.model_dump_json()


@pytest.mark.usefixtures("quick_checks")
def test_an_author_has_only_so_many_bots_but_may_replace_one(settings):
    for name in [*(f"bot{number}" for number in range(MOST_BOTS_AN_AUTHOR + 1)), "bot0"]:
        upload(settings, "ann", name)
    check_all(settings)
    outcomes = [receipt.outcome for receipt in receipts.receipts(settings.store, ANN)]
    assert outcomes[:3] == ["unchanged", "refused", "registered"]


def test_logs_are_their_authors_and_luck_is_nobodys_until_the_job_ends(tmp_path):
    file = write_bot(
        tmp_path, "leaky", "print('private')\n" + now_and_then("raise ValueError('private')", 0.05)
    )
    bot, bundle, _ = resolve_one(file, None, Store(tmp_path))
    Registry(Store(tmp_path)).add(bot.model_copy(update={"author": "ann"}), bundle.files)
    results = start_run(
        plan_run("chip-trick", "leaky,random", Store(tmp_path), games=12, seed="luck"),
        Store(tmp_path),
        None,
        PlayContext(0),
    )
    with Replayer(results.folder) as replayer:
        replay = replayer.replay(results.examples(FAULT)["game"][0])

    def shown(viewer):
        seen = visibility.results_seen_by(viewer, results)
        return repr([run.as_json(seen), seen.examples(FAULT).rows(), seen.examples(OUTPUT).rows()])

    for viewer, is_told in ((ANN, True), (ORGANISER, True), (BOB, False), (VISITOR, False)):
        assert ("private" in shown(viewer), "'luck'" in shown(viewer)) == (is_told, True)
        steps = visibility.replay_seen_by(viewer, results, replay).steps
        assert ("private" in repr([(step.output, step.fault) for step in steps])) == is_told
    with writing(Store(tmp_path)) as records:
        jobs.enqueue(records, "test", "Its next variant", {}, jobs.Priority.LAUNCHED, seed="luck")
    assert "'luck'" in shown(ORGANISER)
    assert "private" not in shown(ANN)
    assert "'luck'" not in shown(ANN)
    with pytest.raises(NotAllowedError, match="until the job"):
        visibility.replay_seen_by(ANN, visibility.results_seen_by(ANN, results), replay)


@pytest.mark.parametrize("name", ["प्रिया शर्मा", "สมศักดิ์", "Zoë O'Neil"])
def test_a_name_may_be_in_any_script(settings, name):
    assert list(access.issue(settings.store, [name])) == [name]


@pytest.mark.usefixtures("quick_checks")
def test_an_upload_waits_out_a_full_disk_and_authors_take_turns(settings, monkeypatch):
    def full(*_):
        raise StoreWriteError("The disk is full.")

    for author in ("ann", "ann", "bob"):
        upload(settings, author)
    with monkeypatch.context() as patch:
        patch.setattr(Registry, "add", full)
        for _ in range(jobs.MOST_CRASHES + 1):
            with pytest.raises(StoreWriteError):
                checker.check_next(settings)
    assert checker.check_next(settings)
    assert checker.check_next(settings)
    outcomes = [each.outcome for each in receipts.receipts(settings.store, ORGANISER)[::-1]]
    assert outcomes == ["registered", "waiting", "registered"]


def test_an_upload_that_is_slow_to_import_is_refused(settings, monkeypatch):
    monkeypatch.setattr(checker, "MOST_IMPORT_SECONDS", 0.2)
    number = upload(settings, "ann", "mine", "return 1", "import time\ntime.sleep(10**6)").id
    check_all(settings)
    assert "while loading" in receipts.receipt(settings.store, ANN, number).check.failures[0].message
