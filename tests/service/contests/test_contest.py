"""Contests from roster to sheet, played in the test's own process; then one visit in a browser."""

import csv
import re
import shutil
from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest

from sim.errors import AleaError
from sim.service import access
from sim.service.access import ORGANISER, VISITOR, NotAllowedError, OverLimitError, Viewer
from sim.service.contests import final, organising, record
from sim.service.contests.entries import tables_to_check, zone_for
from sim.service.contests.overview import overview
from sim.service.contests.sheet import sheet_of
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.diagnoses import reading
from sim.service.diagnoses.spec import DIAGNOSES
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
from tests.support.launches import play_diagnosis
from tests.support.service import check_all, jobs_with, play_all, service_of, skip_settling, upload

pytestmark = pytest.mark.slow

ROSTER = b"Name\nAnn\nTwin\nExtended\nSlow\nLate\nRefused\nIdle\n"
GAMES = 90
# The contest is for four, but its author joins after the check, which plays it for three.
BROKEN = f"assert len(view.tiles) < 4\n{LOWEST}"


@pytest.fixture(scope="module", autouse=True)
def quick_checks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.tournament.play.conduct._SLACK_SECONDS", 0.3)
        patch.setattr(
            "sim.studies.check.checking._tables", lambda game: [(game.default_players, game.options())]
        )
        patch.setattr("sim.studies.check.table.BUDGET_SECONDS", 0.02)
        patch.setattr("sim.service.contests.moves.POSITIONS", 150)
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


def play_finals(settings):
    play_all(settings, lambda job: job.kind == final.KIND)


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

    early = upload(settings, "Idle")
    create(store, "Cup", parse_roster(ROSTER, "class.txt").names, players=4)
    upload(settings, "Broken", "mine", BROKEN)
    check_all(settings)
    organising.add(Store(store), ORGANISER, "Cup", ["broken"])
    assert notes(store, early).startswith(
        "It arrived before the contest Cup opened, so it is not your entry."
    )
    organising.extend(Store(store), ORGANISER, "Cup", "+2h", "extended")
    sent = {"replaced": upload(settings, "Ann"), "entry": upload(settings, "Ann", "mine", CAREFUL)}
    sent["refused"] = upload(settings, "Ann", "mine", "return (")
    sent["stranger"] = upload(settings, "Stranger")
    upload(settings, "Twin", "mine", CAREFUL)
    upload(settings, "Slow", "mine", f"time.sleep(0.02)\n{LOWEST}", "import time")
    upload(settings, "Refused", "mine", "return 1 / 0")
    let_the_deadline_pass(store, "Cup")  # and none of them is checked yet
    sent["late"], sent["late change"] = upload(settings, "Late"), upload(settings, "Twin")
    upload(settings, "Refused")  # late, and sound
    upload(settings, "Idle", "broken", "return (")  # late, and of no known game
    upload(settings, "Idle", "dice", game="216")
    create(store, "Next", ["Idle"])
    sent["for the next"] = upload(settings, "Idle", "next")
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
    play_finals(settings)
    note_state()
    return store, sent, states


@pytest.fixture
def held(cup, tmp_path):
    """The settings of a copy of its store."""
    return Settings(store=Store(shutil.copytree(cup[0], tmp_path / "store")))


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
    assert re.fullmatch(r"receipt \d+ was refused; receipt \d+ came late, at .*", rows["Refused"]["note"])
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
    assert board["games"].sum() == 4 * 4 * -(-4 * GAMES // 16)  # whole deals, and none twice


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
    assert ("replaced" in said["replaced"], "was refused" in said["refused"]) == (True, True)
    assert ("entry for the contest Next" in said["for the next"], "Cup" in said["for the next"]) == (
        True,
        False,
    )


def test_an_author_is_told_all_times_in_one_zone_and_until_when_to_try_again(tmp_path):
    store = Store(tmp_path)
    for name, zone in (("Old", "Asia/Tokyo"), ("New", "America/Lima")):
        organising.create(store, ORGANISER, name, "216", ["Ann"], f"2127-07-01 18:00 {zone}")
    refused = upload(Settings(store=store), "Ann", "mine", "return (")
    check_all(Settings(store=store))
    assert zone_for(store, "ann") == "America/Lima"
    for clock in ("18:00", "04:00"):
        again = f"submit again until Tue 2127-07-01 {clock} America/Lima (UTC-05:00). You have no entry."
        assert again in notes(tmp_path, refused)


def test_later_uploads_change_no_sheet_and_are_listed_for_their_author_and_the_organiser(held):
    viewers = (ORGANISER, VISITOR, Viewer("author", "Idle"))
    organising.close(held.store, ORGANISER, "Next")
    before = [sheet_of(overview(held.store, viewer, "Cup")) for viewer in viewers]
    later = upload(held, "Idle", "later")
    check_all(held)
    seen = [overview(held.store, viewer, "Cup") for viewer in viewers]
    assert [sheet_of(each) for each in seen] == before
    assert [{late.author for late in each.late_uploads} for each in seen] == [
        {"Late", "Twin", "Refused", "Idle"},
        set(),
        {"Idle"},
    ]
    assert (seen[0].late_uploads[-1].receipt, seen[0].late_uploads[-1].bot[:6]) == (later.id, "later@")


def test_only_the_organiser_is_told_who_plays_alike(cup):
    rows = sheet(cup[0], "Cup")
    assert list(rows["Ann"])[-2:] == ["note", "plays_like"]
    for author, like in (("Ann", "careful"), ("Twin", "careful"), ("Extended", "lowest")):
        assert rows[author]["plays_like"].startswith(f"the built-in bot {like}: same move in 100.0% (9")
    assert (rows["Broken"]["plays_like"][:12], rows["Idle"]["plays_like"]) == ("not compared", "")
    for viewer in (VISITOR, Viewer("author", "Ann")):
        seen = overview(Store(cup[0]), viewer, "Cup")
        assert (seen.comparison, seen.sheet, list(sheet(cup[0], "Cup", viewer)["Ann"])[-1]) == (
            None,
            "",
            "note",
        )


def test_a_final_is_held_again_after_a_failure_and_without_entries_and_all_results_are_kept(held):
    store, first = held.store, sheet_of(overview(held.store, ORGANISER, "Cup"))
    for without, cause in (
        (["Twim"], "Did you mean 'Twin'"),
        (["Late"], "Late has no entry"),
        (["Ann", "Twin", "Extended", "Broken", "Slow"], "at least one entry"),
    ):
        with pytest.raises(AleaError, match=cause):
            organising.hold_again(store, ORGANISER, "Cup", without)
    contest, _ = organising.hold_again(store, ORGANISER, "Cup")
    with pytest.raises(AleaError, match="under way"):
        organising.hold_again(store, ORGANISER, "Cup")
    shutil.rmtree(store.bots / contest.entries["Broken"].bot.version)
    play_finals(held)
    failed = overview(store, ORGANISER, "Cup")
    assert (failed.state, "changed or deleted" in failed.message, sheet_of(failed)) == (
        "stopped",
        True,
        first,
    )

    organising.close(store, ORGANISER, "Next")
    upload(held, "Idle", "later")
    organising.hold_again(store, ORGANISER, "Cup", ["broken", "Slow", "Twin"])
    job_queue.resume(store, ORGANISER, failed.job)
    play_finals(held)
    assert "was replaced" in jobs.by_number(store, failed.job).message
    seen, rows = overview(store, VISITOR, "Cup"), sheet(store.root, "Cup")
    assert (seen.state, [each.without for each in seen.finals]) == ("done", [[], ["Broken", "Slow", "Twin"]])
    assert [row["status"] for row in rows.values()] == [
        *("ranked", "ranked", "excluded", "excluded", "excluded", "nothing", "late", "refused")
    ]
    assert (rows["Twin"]["bot"], rows["Twin"]["elo"], rows["Twin"]["plays_like"]) == ("mine", "", "")
    earlier, later = (RunFolder.open(store, each.run).manifest for each in seen.finals)
    assert (sorted(later.labels), later.seed != earlier.seed) == (["Ann/mine", "Extended/other"], True)
    assert sheet_of(overview(store, ORGANISER, "Cup", final=1)) == first

    with open_workers(0) as workers:  # as after a crash just before the job was noted as done
        runner.play(jobs.by_number(store, seen.job), held, workers)
    assert overview(store, VISITOR, "Cup") == seen
    assert [each.spec.final for each in reading.of_contest(store, ORGANISER, "Cup")] == [1] * 4


def test_each_ranked_entry_gets_one_diagnosis_which_waits_for_all_else_and_costs_no_allowance(cup):
    store = Store(cup[0])
    queued = reading.of_contest(store, ORGANISER, "Cup")
    assert sorted(each.spec.bot.author for each in queued) == ["Ann", "Broken", "Extended", "Twin"]
    assert {(each.job.state, each.job.priority) for each in queued} == {("queued", max(jobs.Priority))}
    assert DIAGNOSES.left_to(store, "Ann") == DIAGNOSES.a_day
    ann = Viewer("author", "Ann")
    own, others = (reading.of_entry(store, ann, "Cup", author) for author in ("Ann", "Twin"))
    assert (own.spec.bot.label, others, reading.latest_of(store, ann, own.spec.bot, 4)) == (
        "Ann/mine",
        None,
        [],
    )
    with pytest.raises(NotAllowedError):
        reading.of_contest(store, ann, "Cup")


def test_an_entry_is_diagnosed_at_the_contests_table_against_the_sound_entries_of_its_final(held):
    own = reading.of_entry(held.store, ORGANISER, "Cup", "Ann")
    with writing(held.store) as records:
        records.execute(
            "UPDATE jobs SET state = 'cancelled' WHERE state = 'queued' AND id != ?", [own.job.id]
        )
        contest = record.load(records, "Cup")
        record.save(records, contest.model_copy(update={"options": contest.options | {"limit": 24}}))
    play_diagnosis(held.model_copy(update={"placement_games": 1}))
    played = reading.by_number(held.store, ORGANISER, own.job.id).outcome.diagnosis.setting.manifest
    assert (played.players, played.changed_rules) == (4, {"limit": 24})
    assert sorted(played.labels) == ["Ann/mine", "Extended/other", "Twin/mine"]


def test_a_disqualified_entry_changes_nobodys_result(held):
    seed = jobs.by_number(held.store, overview(held.store, ORGANISER, "Cup").job).seed
    with_it = sheet(held.store.root, "Cup")
    contest, _ = organising.hold_again(held.store, ORGANISER, "Cup", ["Slow"])
    with writing(held.store) as records:
        records.execute("UPDATE jobs SET seed = ? WHERE id = ?", (seed, contest.job))
    play_finals(held)
    without_it = sheet(held.store.root, "Cup")
    assert (with_it.pop("Slow")["status"], without_it.pop("Slow")["status"]) == ("disqualified", "excluded")
    assert list(with_it.items()) == list(without_it.items())
    assert len({with_it[author]["elo"] for author in ("Ann", "Extended", "Broken")} - {""}) == 3


def test_an_entry_whose_only_rival_is_disqualified_still_gets_a_result(held):
    organising.hold_again(held.store, ORGANISER, "Cup", ["Twin", "Broken", "Extended"])
    play_finals(held)
    ann, slow = [line.score for line in overview(held.store, VISITOR, "Cup").authors if line.score]
    assert (ann.rank_high, ann.elo, ann.built_in_games, slow.disqualified) == (1, None, 92, True)
    assert "Slow/mine" in RunFolder.open(held.store, slow.disqualified_in).manifest.labels


def test_after_a_restored_database_a_final_adopts_no_other_jobs_runs(tmp_path):
    settings, played = Settings(store=Store(tmp_path)), []
    for name in ("Ann", "Bob", "Cat"):
        upload(settings, name)
    check_all(settings)
    backup = settings.store.database.read_bytes()
    for authors in (["Ann", "Bob"], ["Bob", "Cat"]):
        settings.store.database.write_bytes(backup)
        create(tmp_path, "Cup", authors, games=6)
        for name in authors:
            upload(settings, name)
        check_all(settings)
        organising.close(settings.store, ORGANISER, "Cup")
        play_finals(settings)
        played.append(seen := overview(settings.store, VISITOR, "Cup"))
        assert RunFolder.open(settings.store, seen.run).manifest.labels == tuple(f"{a}/mine" for a in authors)
        for line in seen.authors:
            assert (
                RunFolder.open(settings.store, line.score.built_in_run).manifest.bots[0].author == line.author
            )
    assert played[0].job == played[1].job


@pytest.mark.parametrize("sees_it", [organising.close_due, lambda store: overview(store, VISITOR, "Cup")])
def test_a_sheet_of_the_release_is_fixed_at_first_sight(tmp_path, sees_it):
    store = Store(shutil.copytree(Path(__file__).parents[2] / "store/format_1_service", tmp_path / "store"))
    sees_it(store)
    assert jobs_with(store, kind="diagnosis") == []
    with writing(store) as records:  # Bob's upload, which waits, turns out to be for the contest's game
        ((bot,),) = records.execute("SELECT bot FROM submissions WHERE author = 'Ann'")
        records.execute("UPDATE submissions SET outcome = 'registered', bot = ? WHERE author = 'Bob'", (bot,))
    seen, rows = overview(store, ORGANISER, "Cup"), sheet(store.root, "Cup")
    assert [(late.author, late.bot[:5]) for late in seen.late_uploads] == [("Bob", "mine@")]
    assert (rows["Ann"]["win_share"], rows["Bob"]["status"], list(rows["Ann"])[-1]) == (
        "0.5",
        "nothing",
        "note",
    )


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
            (organising.add, "Cup", ["Bob"]),
            (organising.hold_again, "Cup"),
        ):
            with pytest.raises(NotAllowedError):
                action(tmp_path, viewer, *details)
    with pytest.raises(OverLimitError):
        create(tmp_path, "Large", ["Ann", "Bob"], most_games=2 * GAMES)
    with pytest.raises(OverLimitError):
        organising.add(Store(tmp_path), ORGANISER, "Cup", ["Bob"], most_games=2 * GAMES)
    with writing(Store(tmp_path)) as records:
        assert record.all_contests(records) == [before]
        record.save(records, before.model_copy(update={"format": record.FORMAT + 1}))
    with pytest.raises(AleaError, match="Upgrade Alea"):
        overview(Store(tmp_path), VISITOR, "Cup")


def test_the_check_is_told_of_the_contests_that_an_upload_would_enter(tmp_path):
    early, cup = now(), create(tmp_path, "Cup", ["Ann"], players=4, rules={"limit": 20})
    ((name, players, options),) = tables_to_check(Store(tmp_path), "ann", "chip-trick", cup.deadline)
    assert (name, players, options["limit"]) == ("Cup", 4, 20)
    for upload_ in (
        ("Bob", "chip-trick", now()),
        ("Ann", "216", now()),
        ("Ann", "chip-trick", early),
        ("Ann", "chip-trick", cup.deadline + timedelta(seconds=1)),
    ):
        assert tables_to_check(Store(tmp_path), *upload_) == []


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
    play_finals(settings)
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
    schedule = make_schedule(ScheduleSpec(kind="mixed"), entries, players, "1")
    deals = schedule.deals_for(final.games_of_final(entries, players, games, "1"))
    seats = Counter(schedule.seatings(0, deals).bots.ravel().tolist())
    assert (len(seats), min(seats.values()) >= 0.7 * games) == (entries, True)
    assert max(seats.values()) - min(seats.values()) <= 2 * players


@pytest.mark.browser
def test_in_a_browser_an_author_reads_the_results_and_the_organiser_holds_another_contest(cup, tmp_path):
    store = shutil.copytree(cup[0], tmp_path / "store")
    tokens = access.issue(Store(store), ["Ann"]) | access.issue(Store(store), ["Kim"], "organiser")
    for job in jobs_with(Store(store), kind="diagnosis"):  # they would take the browser's time
        jobs.cancel(Store(store), job.id)
    skip_settling(Store(store))
    with (
        service_of(store, "--workers", 0, "--placement-games", 12) as (command, url),
        open_browser() as browser,
    ):
        tab = Tab(browser)
        page = tab.page

        def visit_as(name):
            page.context.add_cookies([{"name": "alea_token", "value": tokens[name], "url": url}])
            tab.visit(f"{url}/contest?contest=Cup")

        visit_as("Ann")
        assert tab.answer.startswith(overview(Store(store), VISITOR, "Cup").verdict.partition(" (")[0])
        assert tab.column("Author") == list(sheet(store, "Cup", VISITOR))
        assert tab.texts(".alea-note")[0].startswith("Your entry is mine@")
        assert not {"Refused", "New contest"} & {*tab.texts("td"), *tab.texts("summary p")}
        assert "The diagnosis of your entry" in tab.texts("h2")
        assert ("Diagnoses" in tab.texts("h2"), len(tab.texts(".alea-finding"))) == (False, 1)
        with page.expect_download() as started:
            page.get_by_text("Download the result sheet").click()
        assert started.value.path().read_bytes() == sheet_of(
            overview(Store(store), Viewer("author", "Ann"), "Cup")
        )
        page.get_by_text("Open the final's run").click()
        page.locator(".st-key-alea-page-ranking").wait_for()
        assert "Ann/mine" in tab.drawn().column("Bot")

        visit_as("Kim")
        assert sorted(tab.texts("a[href*='diagnosis=']")) == ["Ann", "Broken", "Extended", "Twin"]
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
