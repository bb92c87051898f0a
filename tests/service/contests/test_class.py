"""One class, from roster to sheet, in a real browser against a real service."""

import csv
import re
from datetime import timedelta

import pytest

from sim.service.access import ORGANISER
from sim.service.contests import record
from sim.service.contests.overview import overview
from sim.service.db.database import writing
from sim.store import Store
from sim.store.manifest import now
from tests.support.bot_files import CAREFUL, bot_source
from tests.support.browser import Tab, free_port, open_browser, pick
from tests.support.processes import alea
from tests.support.service import request, service_of
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.browser]

ROSTER = "Name,Email\nAnn,ann@example.org\nBen,ben@example.org\nDan,dan@example.org\nEve,eve@example.org\n"
OWN_IDEA = "return view.legal[(len(view.hand) + len(view.table)) % len(view.legal)]"
RENAMED = "chips = view.legal\nreturn chips[len(view.table + view.hand) % len(chips)]"


def rows_of(content):
    return {row["author"]: row for row in csv.DictReader(content.decode("utf-8-sig").splitlines())}


@pytest.mark.long
def test_a_class_gets_a_sheet_that_never_changes_though_its_deadline_passes_while_the_service_is_down(
    tmp_path,
):
    store, port = Store(tmp_path / "results"), free_port()

    def command(*words):
        result = alea(*words, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def service():
        return service_of(store.root, "--workers", 0, "--placement-games", 30, port=port)

    def submit(author, source):
        number = request(url, "/api/submissions?file=a.py", "POST", source.encode(), tokens[author]).json[
            "id"
        ]
        path = f"/api/submissions/{number}"
        wait_until(lambda: request(url, path, token=tokens[author]).json["outcome"] != "waiting")

    def signed_in(name):
        tab = Tab(browser)
        tab.page.goto(f"{url}/sign-in")
        tab.page.get_by_label("token").fill(tokens[name])
        tab.page.get_by_role("button", name="Sign in").click()
        return tab.drawn()

    def send_file(page, name, text):
        with page.expect_response(re.compile("upload_file")):
            file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
            page.locator("input[type=file]").set_input_files(file)

    def downloaded(tab):
        with tab.drawn().page.expect_download() as started:
            tab.page.get_by_text("Download the result sheet").click()
        return started.value.path().read_bytes()

    (tmp_path / "class.csv").write_text(f"{ROSTER}Chloé,chloe@example.org\n", "utf-8")
    command("invite", "--roster", "class.csv", "--out", "tokens.csv")
    tokens = {name: row["token"] for name, row in rows_of((tmp_path / "tokens.csv").read_bytes()).items()}
    tokens["Kim"] = re.search(r"alea_\S+", command("invite", "Kim", "--organiser"))[0]

    with open_browser() as browser:
        with service() as (running, url):
            kim = signed_in("Kim").visit(f"{url}/contest")
            page = kim.page
            page.get_by_label("Name", exact=True).fill("Cup")
            page.get_by_label("Games for each entry").fill("60")
            send_file(page, "class.csv", ROSTER)
            page.get_by_text("People on the roster: 4.").wait_for()
            page.get_by_role("button", name="Create the contest").click()
            page.get_by_text("Add someone").click()
            page.get_by_label("Their name").fill("Chloé")
            page.get_by_role("button", name="Add to the roster").click()
            page.get_by_text("0 of 5 authors entered").wait_for()

            ann = signed_in("Ann").visit(f"{url}/submit")
            ann.page.get_by_role("tab", name="Upload a file").click()
            send_file(ann.page, "mine.py", bot_source("mine", OWN_IDEA))
            ann.page.get_by_role("button", name="Submit the file").click()
            submit("Ben", bot_source("renamed", RENAMED))
            submit("Chloé", bot_source("simple", CAREFUL))
            submit("Dan", bot_source("broken", "return ("))
            ann.page.get_by_text("It is your entry for the contest Cup.").wait_for()
            page.get_by_text("3 of 5 authors entered").wait_for()
            for tab in (kim, ann):
                tab.page.goto("about:blank")
            assert "Traceback" not in running.stderr

        with writing(store) as records:  # in place of waiting for a week
            contest = record.load(records, "Cup")
            contest.deadline = now() + timedelta(seconds=1)
            record.save(records, contest)
        wait_until(lambda: now() > contest.deadline)
        assert (overview(store, ORGANISER, "Cup").state, contest.entries) == ("closing", None)

        with service() as (running, url):
            page.goto(f"{url}/contest")
            page.get_by_text("1 pair of entries chose nearly the same moves.").wait_for()
            rows = rows_of(first := downloaded(kim))
            assert {author: row["status"] for author, row in rows.items()} == {
                **dict.fromkeys(("Ann", "Ben", "Chloé"), "ranked"),
                **{"Dan": "refused", "Eve": "nothing"},
            }
            assert {author: row["plays_like"].partition(":")[0] for author, row in rows.items()} == {
                **{"Ann": "the entry of Ben", "Ben": "the entry of Ann", "Chloé": "the built-in bot careful"},
                **{"Dan": "", "Eve": ""},
            }
            own = downloaded(ann.visit(f"{url}/contest"))
            assert "alike" not in ann.page.content()
            assert b"same move" not in own

            for author in ("Ann", "Dan", "Eve"):
                submit(author, bot_source("later"))
            kim.visit(f"{url}/contest")
            assert sum(cell.startswith("later@") for cell in kim.texts("td")) == 3
            assert (downloaded(kim), downloaded(ann.visit(f"{url}/contest"))) == (first, own)

            page.get_by_text("Hold the final again").click()
            pick(page, "Leave out", "Ben")
            page.keyboard.press("Escape")
            page.get_by_role("button", name="Start the new final").click()
            page.get_by_role("heading", name="Final 2, without Ben").wait_for()
            again = rows_of(second := downloaded(kim))
            assert (again["Ben"]["status"], again["Ann"]["plays_like"]) == ("excluded", "")
            assert (again["Dan"], again["Eve"]) == (rows["Dan"], rows["Eve"])
            kim.choose("Final", "Final 1, with all entries")
            page.get_by_role("heading", name="Final 1, with all entries").wait_for()
            assert downloaded(kim) == first
            assert "Traceback" not in running.stderr

    for flags, content in ((["--final", 1], first), ([], second)):
        command("contest", "sheet", "Cup", "sheet.csv", "--force", *flags)
        assert (tmp_path / "sheet.csv").read_bytes() == content
    assert "1 pair of entries" in command("contest", "show", "Cup", "--final", 1)
    assert "held again, without Ann and Ben" in command(
        "contest", "again", "Cup", "--without=ann", "--without=Ben"
    )
