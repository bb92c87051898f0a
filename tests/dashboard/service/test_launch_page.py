"""The Launch page and the deck editor of a real `alea serve`, in a real browser."""

import pytest
from playwright.sync_api import expect

from dashboard.decks.draft import Draft
from sim.games.dice216.decks.files import parse_deck
from sim.reports import sweep
from sim.service import access
from sim.service.access import ORGANISER
from sim.service.jobs import job_queue
from sim.service.launches import launching
from sim.service.launches.specs import Launch
from sim.service.settings import Settings
from sim.store import Store
from sim.store.sweeps import SweepFolder
from sim.studies.sweep.results import SweepResults
from tests.support.browser import Tab, open_browser, pick, type_into
from tests.support.launches import Tournament
from tests.support.reader import reader_of
from tests.support.service import jobs_with, service_of, skip_settling
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

DECK = b"name,kind,points,copies\n![x](http://other.invalid/x) <b>,pair,5,6\nThrice,triple,6,6\n"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("launching")


@pytest.fixture(scope="module")
def url(store):
    skip_settling(Store(store))
    with service_of(store, "--workers", 0, "--most-games", "1B", "--placement-games", 12) as (
        command,
        address,
    ):
        yield address
        assert "Traceback" not in command.stderr


@pytest.fixture(scope="module")
def browser():
    with open_browser() as opened:
        yield opened


@pytest.fixture(scope="module")
def tab(browser):
    return Tab(browser, viewport={"width": 1440, "height": 900})


def shows(tab, text, selector="[data-testid=stMain]"):
    expect(tab.page.locator(selector).first).to_contain_text(text)


def fill(tab, label, text, then):
    tab.page.get_by_role("textbox", name=label).fill(text)
    tab.page.keyboard.press("Enter")
    shows(tab, then)


def button(tab, name):
    return tab.page.get_by_role("button", name=name, exact=True)


def launched(store):
    return [job for job in jobs_with(Store(store)) if job.kind != "settling"]


def newest(store):
    return launched(store)[-1]


def test_an_empty_page_leads_to_launch_whose_form_is_sensible_and_explained(tab, url):
    for page, link, job in (
        ("balance", "See whether a game is fair", "Report"),
        ("what-if", "Start a sweep", "Sweep"),
    ):
        assert tab.visit(f"{url}/{page}").texts("pre") == []
        tab.page.get_by_role("link", name=link).click()
        tab.page.wait_for_url(lambda address, job=job: f"/launch?kind={job}" in address)
    tab.visit(f"{url}/launch?kind=Duel")
    shows(tab, "alea duel chip-trick champion planner")
    shows(tab, "When every total is over the limit, whether the highest or the lowest earns the tile.")


def test_a_double_click_starts_one_sweep_whose_result_waits_for_another_tab(browser, tab, url, store):
    first = Tab(browser).visit(f"{url}/launch?kind=Sweep")
    fill(first, "Games for each variant", "600M", then="asks for 2 times 600,000,000")
    expect(button(first, "Start")).to_be_disabled()
    fill(first, "Games for each variant", "600", then="--vary tiles_to_win=3,4")
    button(first, "Start").dblclick()
    first.page.wait_for_url(lambda address: "job=" in address)
    link = first.page.url
    first.page.close()

    wait_until(lambda: newest(store).state == "done")
    assert len(launched(store)) == 1
    played = SweepResults(SweepFolder.open(Store(store), newest(store).spec["stored_as"]))
    headline = sweep.verdict(played).headline
    assert headline.startswith("With tiles_to_win=4 instead of 3, ")
    assert tab.visit(link).answer.startswith(headline)
    shows(tab, f"--seed {newest(store).seed}")
    with reader_of(url) as reader:
        onward = tab.page.get_by_role("link", name="See the result").get_attribute("href")
        assert "With tiles_to_win=4 instead of 3, " in reader.read(onward.removeprefix("./"))


def test_a_designer_compares_and_tunes_a_deck_from_the_editor(tab, url, store):
    tab.visit(f"{url}/deck")
    shows(tab, "It is still the stand-in deck.")
    tab.page.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "", "buffer": DECK})
    shows(tab, "Compare with")
    tab.page.get_by_text("Tune it").click()
    pick(tab.page, "Locked cards", "3: Thrice")
    tab.page.keyboard.press("Escape")
    type_into(tab.drawn(), 1, 1, "Three alike")
    shows(tab, "3: Three alike", "[data-testid=stMultiSelect]:has-text('Locked cards')")
    fill(tab, "Games for each measurement", "40", then="400 games")
    button(tab, "Start").click()
    tab.page.get_by_role("link", name="See the result").click()
    assert newest(store).spec["spec"]["locks"] == ["row 3"]

    with tab.page.expect_download() as started:
        button(tab.drawn(), "Save as CSV").click()
    saved = parse_deck(started.value.path().read_bytes(), "mine-tuned")
    assert saved.model_dump(mode="json")["objectives"] == newest(store).result["deck"]["objectives"]
    onward = tab.page.get_by_role("link", name="Open it in the deck editor").get_attribute("href")
    onward, _, cards = onward.partition("&cards=")
    assert Draft.unpacked(cards).cards == saved.objectives

    edited = Draft.of_file(DECK.replace(b",6,6", b",999,6"), "mine.csv")
    tab.visit(f"{url}/{onward}&cards={edited.packed()}")
    fill(tab, "Games for each variant", "50", then="100 games")
    button(tab, "Start").click()
    shows(tab, "See the result")
    variants = SweepFolder.open(Store(store), newest(store).spec["stored_as"]).record.variants
    decks = [variant.manifest.options["deck"]["objectives"] for variant in variants]
    assert [[card["points"] for card in deck] for deck in decks] == [[5, 6], [5, 999]]

    earlier = newest(store).id
    pick(tab.page, "Compare with", "stand-in", exact=True)
    button(tab, "Start").click()
    wait_until(lambda: newest(store).id != earlier and newest(store).state == "done")
    assert (
        SweepFolder(Store(store), newest(store).spec["stored_as"]).record.variants[0].label == "deck=stand-in"
    )


def test_an_uploaded_deck_is_played_in_the_encoding_that_was_chosen_for_it(tab, url, store):
    deck = "name;kind;points;copies\nBliźnięta;pair;5;9\nŚcieżka;triple;8;9\n".encode("cp1250")
    tab.visit(f"{url}/launch?kind=Deck+tuning")
    upload = tab.page.locator("input[type=file]").first
    upload.set_input_files({"name": "polish.csv", "mimeType": "", "buffer": deck})
    shows(tab, "polish.csv was read as Western European (cp1252) text: 'BliŸniêta', 'Œcie¿ka'.")
    pick(tab.page, "Encoding", "Central European (cp1250)")
    shows(tab, "polish.csv was read as Central European (cp1250) text: 'Bliźnięta', 'Ścieżka'.")
    fill(tab, "Games for each measurement", "40", then="400 games")
    button(tab, "Start").click()
    tab.page.wait_for_url(lambda address: "job=" in address)
    wait_until(lambda: not newest(store).is_active)
    assert [card["name"] for card in newest(store).result["deck"]["objectives"]] == ["Bliźnięta", "Ścieżka"]


def test_what_if_lets_a_second_bot_try_a_finding(tab, url, store):
    spec = Launch(kind="sweep", game="216", vary={"target": (20, 60)}, games=200, name="goal", seed="1")
    launching.launch(Settings(store=Store(store)), ORGANISER, spec)
    wait_until(lambda: newest(store).state == "done")
    shows(tab.visit(f"{url}/what-if?sweep=goal"), "have not been tried with the bot “tactician”")
    button(tab, "Try it again with a second bot").click()
    shows(tab, "Confirmed: with target=60 instead of 20, games are longer when the bot “tactician” plays")
    assert tab.drawn().texts("pre") == []


def test_balance_offers_a_search_whose_job_answers_on_its_own_page(tab, url, store):
    settings = Settings(store=Store(store))
    solo = Launch(kind="balance", game="216", players=1, games=300, name="solo", seed="1")
    launching.launch(settings, ORGANISER, solo)
    wait_until(lambda: newest(store).state == "done")
    assert tab.visit(f"{url}/balance?run=solo").answer.startswith(
        "The solo game is too hard. This is a problem"
    )
    assert tab.texts("pre") == []
    tab.page.locator(".st-key-alea-card-length").get_by_role("button", name="Details").click()
    shows(tab, "The best score is")
    button(tab, "Find rules under which the player wins half").click()
    wait_until(lambda: newest(store).kind == "search")
    job_queue.cancel(Store(store), ORGANISER, newest(store).id)
    assert (newest(store).spec["spec"]["like"], newest(store).spec["spec"]["solo_wins"]) == ("solo", "50")

    small = Launch(
        kind="search", game="216", like="solo", rounds="1-2", vary={"target": ("5", "50")}, games=200
    )
    number = launching.launch(settings, ORGANISER, small)
    wait_until(lambda: newest(store).state == "done")
    assert tab.visit(f"{url}/launch?job={number}").answer.startswith("With target=5, the goal is reached.")
    assert tab.column("Best")[:2] == ["5", "reached"]


def test_the_run_of_a_queued_job_says_that_it_waits(tab, url, store):
    settings = Settings(store=Store(store), most_games=10**9)
    first = launching.launch(settings, ORGANISER, Tournament(game="chip-trick", games="1B", name="long"))
    second = launching.launch(settings, ORGANISER, Tournament(game="chip-trick", games=30, name="next"))
    shows(tab.visit(f"{url}/?run=next"), f"Job {second} waits for its turn.")
    assert tab.texts(".alea-warning, pre") == []
    job_queue.cancel(Store(store), ORGANISER, first)
    shows(tab, "30 games", ".alea-answer")


def test_a_job_is_cancelled_and_resumed_in_the_list_and_a_visitor_only_watches(tab, url, store):
    spec = Tournament(game="chip-trick", games="1B", name="endless")
    number = launching.launch(Settings(store=Store(store), most_games=10**9), ORGANISER, spec)
    job_queue.cancel(Store(store), ORGANISER, number)
    shows(tab.visit(f"{url}/launch"), f"Job {number} · cancelled")
    shows(tab.visit(f"{url}/?run=endless"), f"Job {number} was cancelled.")
    assert tab.texts(".alea-warning") == []
    row = tab.page.locator(f".st-key-alea-job-{number}")
    row.get_by_role("button", name="Resume").click()
    wait_until(lambda: newest(store).done)
    row.get_by_role("button", name="Cancel").click()
    shows(tab, f"Job {number} · cancelled after")

    tab.visit(f"{url}/launch")
    access.issue(Store(store), ["ann"])  # from now on this browser is a visitor's
    expect(button(tab, "Resume")).to_have_count(0)
    button(tab, "Start").click()
    shows(tab, "Only the organiser launches jobs.")
    assert newest(store).id == number
    with reader_of(url) as visitor:
        for view, text in (
            ("launch", "Tournament endless"),
            (f"launch?job={number}", "was cancelled"),
            ("launch?job=1e9", "There is no job"),
            (f"deck?from=run+..%2F..&cards={Draft.of_file(DECK, 'a').packed()}", "alea balance 216"),
        ):
            sent = visitor.read(view)
            private = (newest(store).seed, str(store), "Resume", "in a terminal", "Play this deck")
            assert (text in sent, [each for each in private if each in sent]) == (True, [])
