"""Contests from roster to sheet, played in the test's own process; then one visit in a browser."""

import csv
import shutil
from collections import Counter

import pytest

from sim.errors import AleaError
from sim.service import access
from sim.service.access import ORGANISER, VISITOR, NotAllowedError, OverLimitError, Viewer
from sim.service.contests import final, organising, record
from sim.service.contests.overview import overview
from sim.service.contests.sheet import sheet_of
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.jobs import job_queue, runner, work
from sim.service.rosters.roster import parse_roster
from sim.service.settings import Settings
from sim.service.submissions import receipts
from sim.store import Store
from sim.store.manifest import ScheduleSpec, now
from sim.store.runs import RunFolder, listed_run_names
from sim.tournament.results import Results
from sim.tournament.schedule import make_schedule
from sim.workers.opening import open_workers
from tests.support.bot_files import CAREFUL, LOWEST
from tests.support.browser import Tab, open_browser, pick
from tests.support.service import check_all, jobs_with, play_all, service_of, upload

pytestmark = pytest.mark.slow

ROSTER = b"Name\nAnn\nTwin\nExtended\nBroken\nSlow\nLate\nRefused\nIdle\n"
GAMES = 90
# The check plays it for three, and the contest is for four.
BROKEN = f"assert len(view.tiles) < 4\n{LOWEST}"


@pytest.fixture(scope="module", autouse=True)
def quick_checks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0.3)
        patch.setattr(
            "sim.studies.check.checking._tables", lambda game: [(game.default_players, game.options())]
        )
        patch.setattr("sim.studies.check.table.BUDGET_SECONDS", 0.02)
        yield


def create(store, name, authors, game="chip-trick", **options):
    return organising.create(
        Store(store), ORGANISER, name, game, authors, "+1h", **{"games": GAMES, **options}
    )


def let_the_deadline_pass(store, name, author=None):
    with writing(Store(store)) as records:
        contest = record.load(records, name)
        change = {"extensions": {author: now()}} if author else {"deadline": now()}
        record.save(records, contest.model_copy(update=change))


def without_placements(settings):
    check_all(settings)
    for job in jobs_with(settings.store, kind="placement", state="queued"):
        job_queue.cancel(settings.store, ORGANISER, job.id)


def fix_seeds(store):
    """The service drew them, and a test must not depend on luck."""
    with writing(Store(store)) as records:
        records.execute("UPDATE jobs SET seed = 'fixed ' || id WHERE kind = 'final'")


def sheet(store, name, viewer=ORGANISER):
    lines = sheet_of(overview(Store(store), viewer, name)).decode("utf-8-sig").splitlines()
    return {row["author"]: row for row in csv.DictReader(lines)}


def notes(store, receipt):
    return " ".join(receipts.notes_on(Store(store), receipts.receipt(Store(store), ORGANISER, receipt.id)))


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """Gives the store, some receipts, and the contest's state at each stage."""
    store = tmp_path_factory.mktemp("cup")
    settings, states = Settings(store=Store(store)), []

    def note_state():
        work.do_chores(settings)
        states.append(overview(Store(store), ORGANISER, "Cup").state)

    upload(settings, "Idle")  # before it opens
    create(store, "Cup", parse_roster(ROSTER, "class.txt").names, players=4)
    organising.extend(Store(store), ORGANISER, "Cup", "+2h", "extended")
    sent = {"replaced": upload(settings, "Ann"), "entry": upload(settings, "Ann", "mine", CAREFUL)}
    sent["refused"] = upload(settings, "Ann", "mine", "return (")
    sent["stranger"] = upload(settings, "Stranger")
    upload(settings, "Twin", "mine", CAREFUL)
    upload(settings, "Broken", "mine", BROKEN)
    upload(settings, "Slow", "mine", f"time.sleep(0.02)\n{LOWEST}", "import time")
    upload(settings, "Refused", "mine", "return 1 / 0")
    let_the_deadline_pass(store, "Cup")  # and none of them is checked yet
    sent["late"], sent["late change"] = upload(settings, "Late"), upload(settings, "Twin")
    check_all(settings)
    note_state()
    upload(settings, "Extended", "other")
    let_the_deadline_pass(store, "Cup", "Extended")
    note_state()
    without_placements(settings)
    note_state()
    receipts.retire(Store(store), ORGANISER, "chip-trick", "Extended", "other")  # too late to withdraw

    fix_seeds(store)
    job = jobs.take_next(Store(store))
    job_queue.cancel(Store(store), ORGANISER, job.id)
    with open_workers(0) as workers:
        runner.play(job, settings, workers)
    note_state()
    job_queue.resume(Store(store), ORGANISER, job.id)
    play_all(settings)
    note_state()
    return store, sent, states


def test_it_closes_once_the_last_extension_has_passed_and_the_last_check_is_over(cup):
    store, _, states = cup
    assert states == ["open", "closing", "playing", "stopped", "done"]
    assert len(jobs_with(Store(store), kind="final")) == 1
    assert listed_run_names(Store(store)) == []


def test_the_sheet_has_a_row_for_everybody_on_the_roster(cup):
    store, sent, _ = cup
    rows = sheet(store, "Cup")
    assert {author: row["status"] for author, row in rows.items()} == {
        **dict.fromkeys(("Ann", "Twin", "Extended", "Broken"), "ranked"),
        **{
            "Slow": "disqualified",
            "Late": "late",
            "Refused": "refused",
            "Idle": "nothing",
        },
    }
    ann, broken, slow = rows["Ann"], rows["Broken"], rows["Slow"]
    entry = receipts.receipt(Store(store), ORGANISER, sent["entry"].id)
    assert (ann["version"], ann["receipt"]) == (f"mine@{entry.bot.short_version}", str(entry.id))
    assert ann["submitted"].startswith(f"{entry.received.astimezone():%Y-%m-%dT%H:%M:%S}")
    assert rows["Twin"]["version"] == ann["version"]
    assert float(ann["win_share_low"]) < float(ann["win_share"]) < float(ann["win_share_high"])
    assert (ann["faults"], ann["built_in_games"], rows["Extended"]["bot"]) == ("0", "92", "other")
    assert (broken["faults"], broken["built_in_faults"], broken["win_share"]) == (
        broken["games"],
        "92",
        "0.0",
    )
    assert (broken["rank_high"], slow["rank_low"], slow["win_share"]) == ("4", "", "")
    assert slow["note"] == "it took over 1 ms per decision on average"

    board = Results(RunFolder.open(Store(store), overview(Store(store), VISITOR, "Cup").run)).leaderboard
    rated = board.filter(bot="Ann/mine").row(0, named=True)
    for column in ("elo", "elo_low", "elo_high", "rank_low", "rank_high", "games"):
        assert float(ann[column]) == pytest.approx(rated[column], abs=0.05)
    assert board["games"].sum() == 4 * 4 * -(-5 * GAMES // 16)  # whole deals, and none twice


def test_every_entry_meets_the_same_built_ins_on_the_same_deals(cup):
    scores = {line.author: line.score for line in overview(Store(cup[0]), ORGANISER, "Cup").authors}
    ann, twin, other = (
        Results(RunFolder.open(Store(cup[0]), scores[author].built_in_run)).games().collect()
        for author in ("Ann", "Twin", "Extended")
    )
    assert ann.drop("bot").equals(twin.drop("bot"))
    assert ann["bot"].replace("Ann/mine", "Extended/other").equals(other["bot"])
    assert not ann["score"].equals(other["score"])
    assert scores["Ann"].win_share == pytest.approx(ann.filter(bot="Ann/mine")["win"].mean())


def test_a_receipt_tells_whether_it_is_the_entry(cup):
    store, sent, _ = cup
    said = {what: notes(store, receipt) for what, receipt in sent.items()}
    assert said["entry"].startswith("It is your entry for the contest Cup. It plays")
    for what in ("replaced", "refused"):
        assert "not your entry" in said[what]
        assert f"from receipt {sent['entry'].id}." in said[what]
    assert ("too late" in said["late"], "You have no entry" in said["late"]) == (True, True)
    assert ("too late" in said["late change"], "Your entry is mine@" in said["late change"]) == (True, True)
    assert "not on its roster" in said["stranger"]


def test_extensions_times_and_refusals_are_private(cup):
    store, entered = cup[0], {"Ann", "Twin", "Extended", "Broken", "Slow"}
    for viewer, own in ((VISITOR, set()), (Viewer("author", "late"), {"Late"})):
        rows = sheet(store, "Cup", viewer)
        assert rows.keys() == entered | own
        assert {row[column] for row in rows.values() for column in ("submitted", "extension", "receipt")} == {
            ""
        }
    assert "came late" in rows["Late"]["note"]
    assert sheet(store, "Cup", Viewer("author", "Extended"))["Extended"]["extension"]


def test_only_the_organiser_creates_extends_and_closes(tmp_path):
    before = create(tmp_path, "Cup", ["Ann"])
    for viewer in (VISITOR, Viewer("author", "Ann")):
        for action, *details in (
            (organising.create, "Mine", "216", ["Ann"], "+1h"),
            (organising.extend, "Cup", "+2h", "Ann"),
            (organising.close, "Cup"),
        ):
            with pytest.raises(NotAllowedError):
                action(tmp_path, viewer, *details)
    with pytest.raises(OverLimitError):
        create(tmp_path, "Large", ["Ann", "Bob"], most_games=2 * GAMES)
    with writing(Store(tmp_path)) as records:
        assert record.all_contests(records) == [before]
        record.save(records, before.model_copy(update={"format": record.FORMAT + 1}))
    with pytest.raises(AleaError, match="Upgrade Alea"):
        overview(Store(tmp_path), VISITOR, "Cup")


def test_one_entry_fewer_entries_than_seats_and_a_table_for_one_all_get_a_sheet(tmp_path):
    settings, both = Settings(store=Store(tmp_path)), ["Ann", "Bob"]
    tables = {"one": (["Ann"], 2), "few": (both, 3), "solo": (both, 1)}
    for name, (authors, players) in tables.items():
        create(tmp_path, name, authors, "216", players=players, games=12, rules={"target": 20})
    upload(settings, "Ann", game="216")
    last = upload(settings, "Ann", "experiment", game="216")
    upload(settings, "Bob", game="216")
    without_placements(settings)
    receipts.retire(Store(tmp_path), ORGANISER, "216", "Ann", "experiment")  # it stays her entry
    for name in tables:
        organising.close(Store(tmp_path), ORGANISER, name)
    fix_seeds(tmp_path)
    play_all(settings)
    for name, (authors, players) in tables.items():
        rows, seen = sheet(tmp_path, name), overview(Store(tmp_path), VISITOR, name)
        assert [(row["status"], row["built_in_games"]) for row in rows.values()] == [("ranked", "12")] * len(
            authors
        )
        assert (rows["Ann"]["receipt"], bool(seen.run)) == (str(last.id), len(authors) > 1)
        played = RunFolder.open(Store(tmp_path), seen.run or seen.authors[0].score.built_in_run).manifest
        assert (played.players, played.changed_rules) == (players, {"target": 20})


@pytest.mark.parametrize(("entries", "players", "games"), [(60, 3, 500), (45, 4, 1), (70, 1, 30)])
def test_all_entries_of_a_large_field_play_equally_many_games(entries, players, games):
    schedule = make_schedule(ScheduleSpec(), entries, players, "1")
    deals = schedule.deals_for(final.games_of_final(entries, players, games, "1"))
    seats = Counter(schedule.seatings(0, deals).bots.ravel().tolist())
    assert (len(seats), min(seats.values()) >= 0.7 * games) == (entries, True)
    assert max(seats.values()) - min(seats.values()) <= 2 * players


@pytest.mark.browser
def test_in_a_browser_an_author_reads_the_results_and_the_organiser_holds_another_contest(cup, tmp_path):
    store = shutil.copytree(cup[0], tmp_path / "store")
    tokens = access.issue(Store(store), ["Ann"]) | access.issue(Store(store), ["Kim"], "organiser")
    with service_of(store, "--workers", 0) as (command, url), open_browser() as browser:
        tab = Tab(browser)
        page = tab.page

        def visit_as(name):
            page.context.add_cookies([{"name": "alea_token", "value": tokens[name], "url": url}])
            tab.visit(f"{url}/contest")

        visit_as("Ann")
        assert tab.answer.startswith(overview(Store(store), VISITOR, "Cup").verdict.partition(" (")[0])
        assert tab.column("Author") == list(sheet(store, "Cup", VISITOR))
        assert tab.texts(".alea-note")[0].startswith("Your entry is mine@")
        assert not {"Refused", "New contest"} & {*tab.texts("td"), *tab.texts("summary p")}
        with page.expect_download() as started:
            page.get_by_text("Download the result sheet").click()
        assert started.value.path().read_bytes() == sheet_of(
            overview(Store(store), Viewer("author", "Ann"), "Cup")
        )
        page.get_by_text("Open the final's run").click()
        page.locator(".st-key-alea-page-ranking").wait_for()
        assert "Ann/mine" in tab.drawn().column("Bot")

        visit_as("Kim")
        page.get_by_text("New contest").click()
        page.get_by_label("Name", exact=True).fill("Autumn")
        with page.expect_response(lambda response: "upload_file" in response.url):
            page.locator("input[type=file]").set_input_files(
                {"name": "class.txt", "mimeType": "text/plain", "buffer": "Čech, Al\nAnn\n".encode("cp1250")}
            )
        page.get_by_text("class.txt was read as Western European").wait_for()
        pick(page, "Encoding", "Central European (cp1250)")
        page.get_by_text("class.txt was read as Central European (cp1250) text: 'Al Čech'.").wait_for()
        page.get_by_role("button", name="Create the contest").click()
        page.get_by_text("0 of 2 authors entered").wait_for()
        before = overview(Store(store), ORGANISER, "Autumn")
        assert before.without_token == ["Al Čech"]
        page.get_by_text("Extend the deadline").click()
        page.get_by_role("button", name="Extend", exact=True).click()
        page.get_by_text("is now open for everybody").wait_for()
        assert overview(Store(store), ORGANISER, "Autumn").deadline > before.deadline
        page.get_by_text("Close early").click()
        page.get_by_role("button", name="Close the contest now").click()
        page.get_by_text("Nobody entered").wait_for()
        tab.drawn()
        assert "Traceback" not in command.stderr
