"""Home, Submit and Ladder in a real browser, and what pages keep from whom. The tests share one service."""

import io
import re
import zipfile
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from dashboard.page import RunPage, all_pages
from dashboard.pages import ladder, submit
from sim.estimate import Estimate
from sim.phrases import number
from sim.players.bundle import Bundle
from sim.players.naming import resolve_one
from sim.reports.run import rank_range
from sim.service import access, visibility
from sim.service.access import ORGANISER, VISITOR
from sim.service.contests import organising
from sim.service.db import jobs
from sim.service.db.database import writing
from sim.service.jobs import job_queue
from sim.service.ladders import standings
from sim.service.submissions import receipts
from sim.store import Store
from sim.store.manifest import BotVersion
from sim.store.registry import Registry
from sim.store.runs import RunFolder
from sim.studies.sweep.runner import start_sweep
from sim.tournament.results import Results
from sim.tournament.runner import PlayContext, start_run
from tests.dashboard.runs import MARKUP, READ_AS_MARKUP
from tests.support.bot_files import CAREFUL, bot_source, now_and_then, write_bot
from tests.support.browser import Tab, open_browser, pick
from tests.support.plans import plan_run, plan_sweep
from tests.support.reader import reader_of
from tests.support.service import service_of, skip_settling
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

PRINTED, MESSAGE, SOURCE, SEED = "private print", "private message", "private source", "private-seed"
LOGS = {PRINTED, MESSAGE, SOURCE}


class Served(NamedTuple):
    store: object
    url: str
    tokens: dict

    def sent_to(self, name, link):
        with reader_of(self.url, self.tokens.get(name)) as reader:
            return reader.read(link)

    def rung(self, label):
        rungs = standings.ladder(Store(self.store), "chip-trick", 3).board.rungs
        return next((rung for rung in rungs if rung.label == label), None)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """cat has a bot that prints and faults. It has played a sweep whose job is not done."""
    store = tmp_path_factory.mktemp("private-folder")
    fault = now_and_then(f"raise ValueError({MESSAGE!r})  # {SOURCE}", 0.02)
    file = write_bot(store / "drafts", "leaky", f"print({PRINTED!r})\n{fault}")
    bot, bundle, _ = resolve_one(file, None, Store(store))
    Registry(Store(store)).add(bot.model_copy(update={"author": "cat"}), bundle.files)
    sweep = plan_sweep("chip-trick", {"limit": "21,19"}, "leaky,random", Store(store), games=12, seed=SEED)
    start_sweep(sweep, Store(store), "secret", PlayContext(0))
    RunFolder.create(
        Store(store), "stopped", plan_run("chip-trick", None, Store(store), seed=f"{SEED}-2").manifest, {}
    )
    with writing(Store(store)) as records:
        job = jobs.enqueue(records, "sweep", "Its next variant", {}, jobs.Priority.LAUNCHED, seed=SEED)
    job_queue.cancel(Store(store), ORGANISER, job)
    tokens = access.issue(Store(store), ["ann", "cat", "Zoë"]) | access.issue(
        Store(store), ["eve"], "organiser"
    )
    start_run(plan_run("chip-trick", None, Store(store), games=60), Store(store), "spring", PlayContext(0))
    organising.create(Store(store), ORGANISER, "Cup", "chip-trick", ["ann"], "2999-01-01 12:00 Asia/Tokyo")
    skip_settling(Store(store), but=("chip-trick", 3))
    with service_of(store, "--workers", 0, "--placement-games", 60) as (command, url):
        yield Served(store, url, tokens)
        assert "Traceback" not in command.stderr


@pytest.fixture(scope="module")
def tab():
    with open_browser() as browser:
        tab = Tab(browser.new_context(viewport={"width": 1100, "height": 500}))
        tab.frames = []
        tab.page.on("websocket", lambda socket: socket.on("framereceived", lambda f: tab.frames.append(f)))
        yield tab


@pytest.fixture(scope="module")
def ann(served, tab):
    """Signed in, as a visitor is told to."""
    assert tab.visit(f"{served.url}/submit").answer == "Sign in to submit a bot."
    tab.page.get_by_role("link", name="sign in", exact=True).click()
    tab.page.get_by_label("token").fill(served.tokens["ann"])
    tab.page.get_by_role("button", name="Sign in").click()
    tab.page.get_by_text("ann · Sign out").wait_for()
    return tab.drawn()


def answered(tab, pattern):
    tab.page.locator(".alea-answer", has_text=re.compile(pattern)).wait_for()
    return tab.drawn()


def on_submit(tab, way):
    """By the menu, which costs far less than loading a link."""
    if "/submit" not in tab.page.url:
        tab.open(submit.PAGE, with_service=True)
    tab.page.get_by_role("tab", name=way).click()


def upload(tab, name, source):
    on_submit(tab, "Upload a file")
    file = {"name": name, "mimeType": "text/x-python", "buffer": source.encode()}
    with tab.page.expect_response(re.compile("upload_file")):
        tab.page.locator("input[type=file]").set_input_files(file)
    tab.page.get_by_role("button", name="Submit the file").click()


def test_on_a_phone_the_front_page_shows_a_visitor_everything_without_a_menu(served, tab):
    wait_until(lambda: served.rung("cat/leaky"))
    phone = Tab(tab.page.context)
    phone.page.set_viewport_size({"width": 360, "height": 700})
    page = phone.visit(served.url).page.get_by_test_id("stMain")
    for name in ("Ladder", "Contest", "Submit", "Play", "Submit a bot", "Play a game"):
        expect(page.get_by_role("link", name=name, exact=True)).to_be_in_viewport(ratio=1)
    assert "Launch a run" not in phone.texts("a")
    assert "Tue 2999-01-01 12:00 Asia/Tokyo" in phone.texts(".alea-note")[0]
    assert {"careful", "cat/leaky"} <= set(phone.column("Bot"))
    assert page.evaluate("main => main.scrollWidth - main.clientWidth") == 0
    assert page.get_by_role("link", name="spring").get_attribute("href") == "./ranking?run=spring"
    assert "alea-page-ranking" in served.sent_to("a visitor", "ranking?run=spring")
    phone.visit(f"{served.url}/?run=spring").page.locator(".st-key-alea-page-ranking").wait_for()
    page.get_by_role("link", name="Home").click()
    page.locator(".st-key-alea-page-home").wait_for()
    phone.page.close()


def test_an_upload_is_ranked_and_its_link_and_the_ladder_say_the_same(served, ann):
    source = bot_source("careful", f"{MARKUP!r}\n{CAREFUL}")
    upload(ann, "careful.py", source)
    answered(ann, "ann/careful ranks")
    assert ann.page.get_by_role("button", name="Submit the file").is_disabled()  # or it would send old bytes
    assert "It is your entry for the contest Cup" in " ".join(ann.texts(".alea-note"))

    def shows_the_rung(is_shown):
        """The rung changes whenever the ladder settles, and the pages follow it."""

        def agrees():
            rung = served.rung("ann/careful")
            elo = str(number(Estimate(rung.elo, rung.elo_low, rung.elo_high)))
            return is_shown(rank_range(rung.rank_low, rung.rank_high), elo, rung.provisional) and rung

        return wait_until(agrees)

    def in_the_answer(rank, elo, is_provisional):
        said = " ".join(ann.texts(".alea-answer"))
        place = rf"ann/careful ranks {rank} of \d+, with {re.escape(elo)} Elo"
        return re.match(place, said) and ("provisional" in said) == is_provisional

    def in_the_table(rank, elo, _):
        return any(row.startswith(f"{rank}ann/careful{elo}") for row in ann.texts(".alea-table tr"))

    shows_the_rung(in_the_answer)
    ann.visit(ann.page.url)
    rung = shows_the_rung(in_the_answer)
    with ann.page.expect_download() as started:
        ann.page.get_by_role("link", name=f"{rung.bot.short_version}.zip").first.click()
    assert (
        zipfile.ZipFile(io.BytesIO(started.value.path().read_bytes())).read("careful.py") == source.encode()
    )
    assert re.search(r" leads a ladder of \d+ bots with ", ann.open(ladder.PAGE, with_service=True).answer)
    shows_the_rung(in_the_table)
    ann.page.get_by_role("link", name="ann/careful", exact=True).click()
    answered(ann, "ann/careful ranks")
    assert ann.texts(".annotation-text") == [rung.bot.short_version]
    assert (ann.texts(".alea-quote"), ann.page.locator(READ_AS_MARKUP).count()) == ([MARKUP], 0)

    receipts.retire(Store(served.store), ORGANISER, "chip-trick", "ann", "careful")
    answered(ann, "ann/careful has retired")
    assert "It is your entry for the contest Cup" in served.sent_to("ann", "submit?submission=1")


def test_a_broken_upload_shows_its_line_and_position_to_its_author_alone(served, ann):
    upload(ann, "shaky.py", bot_source("shaky", f"raise ValueError({MARKUP!r})"))
    answered(ann, "shaky failed its check")
    assert ann.texts(".alea-warning")[0].startswith(f"Failure: shaky.py:4 ValueError: {MARKUP}")
    assert "Your entry is careful@" in " ".join(ann.texts(".alea-note"))
    assert re.search(r"received .* Asia/Tokyo .*Received \(Asia/Tokyo\)", " ".join(ann.texts("p, th")))
    traceback, position, *_ = ann.texts("[data-testid=stCode]")
    assert "raise ValueError" in traceback
    assert re.search(r"hand.*Legal moves:\s+\d+ \(", position, re.DOTALL)
    assert ann.page.locator(READ_AS_MARKUP).count() == 0
    sent = served.sent_to("cat", ann.page.url.rpartition("/")[2])
    assert ("Only its author" in sent, "shaky" in sent) == (True, False)


def test_a_template_is_edited_submitted_reopened_and_retired(served, ann):
    def start_from(name, containing):
        pick(ann.page, "Start from", name)
        ann.page.wait_for_function(
            "t => document.querySelector('textarea').value.includes(t)", arg=containing
        )
        return ann.drawn().page.locator("textarea")

    on_submit(ann, "Write it here")
    start_from("216: the plain template", '@bot("216")')
    editor = start_from("12 Chip Trick: the plain template", '@bot("chip-trick")')
    editor.fill(text := editor.input_value().replace("my_bot", "edited"))
    ann.page.get_by_role("button", name="Submit this text").click()
    expect(answered(ann, "ann/edited ranks").page.locator(".alea-answer")).to_be_in_viewport()
    stored = receipts.source(Store(served.store), ORGANISER, "chip-trick", "ann", "edited")
    assert stored == {"my_bot.py": text.encode()}
    start_from("12 Chip Trick: the batch template", "batch=True")
    start_from("216: the class template", "class ")
    assert start_from("12 Chip Trick: your edited", "def edited").input_value() == text

    assert ann.page.locator("td", has_text=re.compile("^(ann|cat)/")).all_text_contents() == ["ann/edited"]
    ann.page.get_by_text("Retire a bot").click()
    pick(ann.page, "Bot to retire", "ann/edited")
    ann.page.get_by_role("button", name="Retire it").click()
    answered(ann, "replaced or retired")
    assert [entry.bot.name for entry in Registry(Store(served.store)).standing()] == ["leaky"]


def test_a_versions_values_are_shown_and_the_editor_can_drop_them(served, ann):
    store = Store(served.store)
    source = bot_source("wary", "return view.legal[-1 if fear > 2 else 0]").replace("rng)", "rng, fear=1)")
    bundle = Bundle({"wary.py": source.encode()}, "wary.py").with_values({"fear": 3})
    facts = {"game": "chip-trick", "name": "wary", "author": "ann", "params": bundle.values}
    bot = BotVersion(**facts, version=bundle.content_hash, form="plain", entry=bundle.entry)
    Registry(store).add(bot, bundle.files)
    assert "Parameters +fear=3" in served.sent_to("cat", "ladder?game=chip-trick&bot=ann/wary")
    on_submit(ann.visit(f"{served.url}/submit"), "Write it here")
    assert "ann/wary+fear=3" in ann.texts("td")
    pick(ann.page, "Start from", "12 Chip Trick: your wary")
    ann.page.get_by_text("submitted with +fear=3. These values override").wait_for()
    ann.page.get_by_text("Keep its parameters' values").click()
    ann.page.get_by_text("The values +fear=3 are dropped").wait_for()
    ann.page.get_by_role("button", name="Submit this text").click()
    wait_until(lambda: bot not in [entry.bot for entry in Registry(store).standing()])
    assert list(receipts.source(store, ORGANISER, "chip-trick", "ann", "wary").values()) == [source.encode()]
    Registry(store).retire(("chip-trick", "ann", "wary"))


def test_the_editor_indents_numbers_its_lines_and_keeps_its_text_after_a_link_and_a_refusal(served, ann):
    on_submit(ann, "Write it here")
    editor, keyboard = ann.page.locator("textarea"), ann.page.keyboard
    editor.fill("def f():")
    for key in ("Enter", "Tab", "a", "Enter", "b", "Shift+Tab", "Control+a", "Tab"):
        keyboard.press(key)
    text = "    def f():\n        a\n    b"
    assert editor.input_value() == text
    drawn = editor.evaluate("area => getComputedStyle(area.parentElement, '::before').content")
    assert re.findall(r"\d+", drawn) == ["1", "2", "3"]
    keyboard.press("Escape")
    keyboard.press("Tab")
    expect(editor).not_to_be_focused()
    editor.fill(text := f"{text} # typed last")
    ann.page.get_by_role("link", name="1", exact=True).click()
    answered(ann, "careful passed its check")
    assert (editor.is_visible(), editor.input_value()) == (True, text)
    ann.page.get_by_role("button", name="Submit this text").click()
    answered(ann, "failed its check")
    assert (editor.is_visible(), editor.input_value()) == (True, text)
    assert ["typed last" in served.sent_to(name, "submit") for name in ("ann", "cat")] == [True, False]
    ann.page.get_by_role("button", name="Discard my edits").click()
    expect(editor).not_to_have_value(text)
    assert "typed last" not in served.sent_to("ann", "submit")


def test_a_visitor_has_only_so_many_new_replays_and_others_still_have_theirs(served):
    def is_refused(address, game):
        with reader_of(served.url, **{"X-Forwarded-For": address}) as reader:
            return "new replays a minute" in reader.read(f"replay?run=spring&game={game}")

    with reader_of(served.url, **{"X-Forwarded-For": "192.0.2.1"}) as reader:
        # A game that the run does not have counts too, and is the quickest to ask for.
        wait_until(lambda: "new replays a minute" in reader.read("replay?run=spring&game=999"))
    assert [is_refused("192.0.2.1", 1), is_refused("192.0.2.2", 1)] == [True, False]
    assert not is_refused("192.0.2.1", 1)  # it is kept now


def fault_link(store, run):
    game = Results(RunFolder.open(Store(store), run)).examples("fault")["game"][0]
    return f"replay?run={run}&game={game}&seat=all"


def test_every_page_sends_each_viewer_only_what_is_theirs(served):
    store, placement = served.store, wait_until(lambda: served.rung("cat/leaky")).run
    paths = ["", *(page.path for page in all_pages() if isinstance(page, RunPage))]
    with_logs = [f"bot?run={placement}", fault_link(store, placement) + "&coach=on"]
    others = [*(f"{path}?run={placement}" for path in paths if path != "bot"), "", "ladder", "submit"]
    unfinished = [
        "what-if",
        "bot?run=secret.0&bot=leaky",
        fault_link(store, "secret.0"),
        "?run=stopped",
    ]

    def told(name, links):
        sent = "".join(served.sent_to(name, link) for link in links)
        assert "cannot be" not in sent
        return {secret for secret in (*LOGS, SEED, store.name, "alea resume") if secret in sent}

    # The organiser comes first, so that whatever is cached is whole.
    assert told("eve", unfinished) == {*LOGS, SEED, store.name, "alea resume"}
    assert (told("cat", with_logs), told("cat", unfinished)) == (LOGS, set())
    assert told("ann", with_logs) == told("a visitor", with_logs + unfinished + others) == set()


def test_anothers_logs_are_in_no_page_frame_or_download(served, ann):
    placement = wait_until(lambda: served.rung("cat/leaky")).run
    assert ann.visit(f"{served.url}/bot?run={placement}").answer.startswith("leaky ranks")
    assert set(ann.column("Message")) == {"only its author sees the message"}
    shown = ann.page.content() + ann.download().decode() + b"".join(ann.frames).decode(errors="replace")
    assert [secret for secret in (*LOGS, SEED, served.store.name) if secret in shown] == []


def test_a_revoked_token_stops_an_open_tab_from_submitting(served, ann):
    on_submit(ann, "Write it here")
    before = receipts.receipts(Store(served.store), ORGANISER)
    access.revoke(Store(served.store), "ann")
    ann.page.get_by_role("button", name="Submit this text").click()
    answered(ann, "Sign in to submit")
    assert ann.texts(".alea-warning")[0].startswith("Nothing was submitted. You need a valid token")
    assert receipts.receipts(Store(served.store), ORGANISER) == before


def test_the_organiser_chooses_an_invited_author_and_one_click_signs_every_tab_out(served, tab):
    context = tab.page.context
    first = tab.sign_in(served.url, served.tokens["eve"])
    first.page.get_by_role("combobox", name="Author").first.fill("Zoe")
    assert first.page.get_by_role("option", name="Zoe").count() == 0
    pick(first.page, "Author", "Zoë")
    upload(first, "empty.py", "#")
    first.page.get_by_text("empty.py from Zoë").wait_for()
    second = Tab(context).visit(served.url)
    assert "Launch a run" in second.texts("a")
    (cookie,) = (f"{each['name']}={each['value']}" for each in context.cookies() if each["httpOnly"])
    with reader_of(served.url, Cookie=cookie) as without_scripts:
        assert "empty.py" in without_scripts.read("submit")
        second.page.get_by_role("button", name="Sign out").click()
        for each in (first, second):
            each.page.get_by_role("link", name="Sign in", exact=True).wait_for()
        assert "Sign in to submit" in without_scripts.read("submit")


def test_a_variants_luck_stays_hidden_while_its_sweep_is_unfinished_though_it_is_no_job(tmp_path):
    sweep = start_sweep(
        plan_sweep("chip-trick", {"limit": "21,19"}, None, Store(tmp_path), games=3),
        Store(tmp_path),
        "a",
        PlayContext(0),
    )
    assert visibility.may_see_luck(VISITOR, sweep.first.results)
    (sweep.folder.path / "sums-1.json").unlink()
    assert not visibility.may_see_luck(VISITOR, sweep.first.results)


def test_only_the_servers_own_folders_are_taken_out_of_a_text(tmp_path):
    text = f"{tmp_path}/runs/a is damaged; '/elsewhere/weights.npy' at http://host{tmp_path}"
    assert visibility.without_paths(Store(tmp_path), text) == text.replace(str(tmp_path), "…", 1)
