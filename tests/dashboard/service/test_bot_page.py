"""A bot's page, a challenge and a diagnosis in a real browser, and what they keep from whom."""

import re
from typing import NamedTuple

import pytest

from sim.reports import diagnosis as report
from sim.reports.duel import verdict
from sim.service import access
from sim.service.access import ORGANISER
from sim.service.challenges import challenging
from sim.service.diagnoses import asking, reading
from sim.service.ladders import standings
from sim.service.settings import Settings
from sim.store import Store
from sim.store.registry import Registry
from sim.store.runs import RunFolder
from sim.tournament.results import Results
from tests.dashboard.runs import MARKUP, READ_AS_MARKUP
from tests.support.bot_files import CAREFUL, LOWEST, now_and_then
from tests.support.browser import Tab, open_browser
from tests.support.launches import play_diagnosis
from tests.support.reader import reader_of
from tests.support.registering import register_unchecked
from tests.support.service import jobs_with, service_of, skip_settling
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

LOGS = PRINTED, MESSAGE, SOURCE = "private print", "private message", "private source"
LADDER = "ladder?game=chip-trick&players=3"


class Served(NamedTuple):
    store: Store
    url: str
    tokens: dict

    def sent_to(self, name, *links):
        with reader_of(self.url, self.tokens.get(name)) as reader:
            return "".join(map(reader.read, links))

    def rung(self, label):
        def found():
            rungs = standings.ladder(self.store, "chip-trick", 3).board.rungs
            return next((rung for rung in rungs if rung.label == label), None)

        return wait_until(found)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    root = tmp_path_factory.mktemp("store")
    fault = now_and_then(f"raise ValueError({MESSAGE!r})  # {SOURCE}", 0.02)
    register_unchecked(root, "cat", "leaky", f"print({PRINTED!r})\n{fault}", description=MARKUP)
    register_unchecked(root, "ann", "mine", CAREFUL)
    register_unchecked(root, "ann", "weak", LOWEST, game="216")
    asking.start(Store(root), ORGANISER, "216", 2, "ann/weak")
    play_diagnosis(Settings(store=Store(root), placement_games=80))
    Registry(Store(root)).retire(("216", "ann", "weak"))  # which spares its placements
    tokens = access.issue(Store(root), ["ann", "cat"]) | access.issue(Store(root), ["eve"], "organiser")
    skip_settling(Store(root), but=("chip-trick", 3))
    with service_of(root, "--workers", 0, "--placement-games", 60) as (command, url):
        served = Served(Store(root), url, tokens)
        served.rung("ann/mine")
        yield served
        assert "Traceback" not in command.stderr


@pytest.fixture(scope="module")
def tab(served):
    """Of ann."""
    with open_browser() as browser:
        tab = Tab(browser, viewport={"width": 1100, "height": 900})
        yield tab.sign_in(served.url, served.tokens["ann"])


def answered(tab, pattern):
    tab.page.locator(".alea-answer", has_text=re.compile(pattern)).wait_for()
    return tab.drawn()


def test_from_the_ladder_an_author_challenges_a_rival_and_replays_it_without_its_logs(served, tab):
    tab.visit(f"{served.url}/{LADDER}").page.get_by_role("link", name="cat/leaky", exact=True).click()
    answered(tab, "^cat/leaky ranks")
    assert (tab.texts(".alea-quote"), tab.page.locator(READ_AS_MARKUP).count()) == ([MARKUP], 0)
    assert {"ann/mine", "careful", "random"} <= set(tab.column("Rival"))
    tab.page.get_by_role("button", name="Challenge").click()
    answered(tab, "^ann/mine is .* Elo better than cat/leaky")
    challenge = challenging.by_number(served.store, ORGANISER, int(tab.page.url.rpartition("=")[2]))
    said = verdict(challenge.duel)
    assert (tab.answer, challenge.job.author) == (f"{said.headline}. {said.sample}", "ann")
    assert set(tab.column("Message")) == {"only its author sees the message"}
    tab.page.locator(".alea-table a").first.click()
    answered(tab, r"^Game \d+").page.get_by_text("Faults in this game").wait_for()

    game = Results(RunFolder(served.store, challenge.run)).examples("fault")["game"][0]
    links = [
        f"{LADDER}&bot=cat/leaky",
        f"ladder?challenge={challenge.job.id}",
        f"bot?run={challenge.run}&bot=cat/leaky",
        f"replay?run={challenge.run}&game={game}&seat=all",
    ]
    for link in links:
        assert MESSAGE in served.sent_to("cat", link)
    assert all(secret in served.sent_to("eve", links[0]) for secret in LOGS)
    for name in ("ann", "a visitor"):
        sent = served.sent_to(name, *links, f"launch?job={challenge.job.id}")
        assert [secret for secret in (*LOGS, "cannot be") if secret in sent] == []


def test_a_replaced_rival_is_not_shown_as_current_and_its_versions_keep_their_placements(served):
    old, own = served.rung("cat/leaky"), served.rung("ann/mine")
    register_unchecked(served.store.root, "cat", "leaky", LOWEST)
    assert "Replaced or retired since then: leaky." in served.sent_to("ann", f"bot?run={own.run}")
    new = wait_until(lambda: (rung := served.rung("cat/leaky")).bot != old.bot and rung)
    for link in (f"{LADDER}&bot=cat/leaky", f"bot?run={new.run}"):
        sent = served.sent_to("ann", link)
        assert (f"run={old.run}" in sent, "replaced" in sent, "no run yet" in sent) == (True, True, False)


def test_a_link_to_no_rung_says_what_is_the_matter(served):
    for link, said in {
        f"{LADDER}&bot=carful": "Unknown bot",
        f"{LADDER}&bot=search_16": "search_16 is not on this ladder.",
        "ladder?game=chess&bot=careful": "Unknown game",
        "ladder?diagnosis=x": "There is no diagnosis",
        "ladder?diagnosis=2": "There is no diagnosis 2.",
        "ladder?challenge=1": "There is no challenge 1.",
        f"ladder?challenge={'9' * 5000}": "There is no challenge",
    }.items():
        assert said in served.sent_to("a visitor", link)


def test_an_author_reads_a_diagnosis_replays_its_position_and_asks_for_one_of_a_newer_version(served, tab):
    found, page = reading.by_number(served.store, ORGANISER, 1).outcome.diagnosis, tab.page
    worst, link = found.weaknesses[0], "ladder?game=216&players=2&bot=ann/weak"
    told, price = report.shown(found, worst, worst.examples[0]), report.price(worst, is_first=True)
    links = [link, "ladder?diagnosis=1", "launch", "launch?job=1", f"replay?run={found.run}&game=0&seat=all"]
    for name in ("cat", "a visitor"):
        sent = served.sent_to(name, *links)
        assert [text for text in ("costs you", "Diagnose it", 'alea-board"') if text in sent] == []
    assert price in served.sent_to("eve", "ladder?diagnosis=1")

    tab.visit(f"{served.url}/{link}")
    assert tab.texts(".alea-finding")[0].startswith(price)
    assert tab.texts(".alea-position .advice")[0] == told.advice
    assert f"seat {worst.examples[0].seat}, your view" in tab.texts(".alea-position .place")[:2]
    page.get_by_text("A test that passes").first.click()
    assert page.locator("code", has_text="make_view").first.text_content().strip() == told.test.strip()
    page.get_by_role("link", name="Replay the game from this move").first.click()
    answered(tab, f"^Game {worst.examples[0].game}:")
    assert tab.texts(".alea-move .count")[0].startswith(f"Move {worst.examples[0].number} of")

    register_unchecked(served.store.root, "ann", "weak", "return view.legal[-1]", game="216")
    assert "ann/weak has a newer version now" in "".join(
        tab.visit(f"{served.url}/{link}").texts(".alea-note")
    )
    page.get_by_role("button", name="Diagnose it again").click()
    page.get_by_text("It goes on if you close this page").wait_for()
    (asked,) = jobs_with(served.store, kind="diagnosis", author="ann")
    assert asked.spec["bot"]["version"] != found.setting.manifest.bots[0].version
