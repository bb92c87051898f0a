"""What a real browser finds on the pages of real runs."""

import io
from urllib.parse import parse_qs, urlencode, urlsplit

import polars as pl
import pytest

from dashboard.page import RunPage, all_pages
from sim.estimate import Estimate
from sim.phrases import number
from sim.reports import run as report
from sim.reports.charts.colours import PALETTE, bot_colours
from sim.store import Store
from sim.store.runs import RunFolder
from sim.tournament.losses import worst_losses
from tests.dashboard.runs import GAMES, MARKUP, READ_AS_MARKUP, SECRET_SOURCE, results_of

pytestmark = pytest.mark.slow

PAGES = [page for page in all_pages() if isinstance(page, RunPage)]
OF_THE_STORE = [page for page in all_pages() if page not in PAGES]
WITH_ESTIMATES = ("Ranking", "Head to head", "Bots", "Scores", "Seats")
NAME_AND_COLOUR = "dots => dots.map(dot => [dot.parentNode.textContent, dot.style.background])"


def every_page(tab, url, run):
    """Yields each page's title once it is drawn, going from one to the next by the menu."""
    tab.visit(f"{url}/?{urlencode({'run': run})}")
    for page in PAGES:
        if page is not PAGES[0]:
            tab.open(page)
        assert linked(tab)["run"] == [run]
        assert tab.page.locator(READ_AS_MARKUP).count() == 0
        yield page.title


def linked(tab):
    return parse_qs(urlsplit(tab.page.url).query)


def first_chart(tab):
    return tab.page.locator(".alea-chart").first


def test_the_newest_run_opens_with_its_bots_in_ranked_order(tab, url, store):
    board = results_of(store, "spring").leaderboard
    ranked = board["bot"].to_list()
    assert ranked != list(results_of(store, "spring").manifest.labels)
    tab.visit(url)
    assert tab.page.url.endswith("?run=spring")
    assert ranked[0] in tab.answer
    assert tab.column("Bot") == ranked
    assert tab.column("Elo") == [
        str(number(Estimate(*row))) for row in board.select("elo", "elo_low", "elo_high").rows()
    ]
    ticks = first_chart(tab).locator(".ytick text").all()
    assert [
        tick.text_content() for tick in sorted(ticks, key=lambda tick: tick.bounding_box()["y"])
    ] == ranked
    saved = pl.read_csv(io.BytesIO(tab.download()))
    assert saved["Bot"].to_list() == ranked
    assert saved["Elo low"].to_list() == pytest.approx(board["elo_low"].to_list())
    assert saved["Games"].to_list() == board["games"].to_list()


def test_every_page_keeps_the_run_and_its_notes_and_a_bot_keeps_its_colour(tab, url, store):
    stand_in = report.notes(results_of(store, "dice"))[0].text
    dots = set()
    for title in every_page(tab, url, "dice"):
        assert stand_in in tab.texts(".alea-note")
        assert "cannot be shown" not in tab.answer
        if title in WITH_ESTIMATES:
            assert "±" in tab.answer
            assert tab.page.locator(".js-plotly-plot").count() > 0
            dots.update(map(tuple, tab.page.locator(".alea-dot").evaluate_all(NAME_AND_COLOUR)))
    assert len(dots) == len(dict(dots)) == len({colour for _, colour in dots}) > 1
    for page in OF_THE_STORE:
        assert tab.open(page).answer
    assert linked(tab.open(PAGES[1]))["run"] == ["dice"]


def test_the_heat_map_shows_the_share_of_the_rows_bot(tab, url, store):
    results = results_of(store, "spring")
    names = results.leaderboard["bot"].to_list()
    shares = {(pair["bot"], pair["rival"]): pair["value"] for pair in results.head_to_head().to_dicts()}
    tab.visit(f"{url}/head-to-head?run=spring")
    cells = (
        first_chart(tab)
        .locator(".heatmap-label text")
        .evaluate_all("cells => cells.map(c => [+c.getAttribute('y'), +c.getAttribute('x'), c.textContent])")
    )
    expected = [f"{shares[a, b] * 100:.0f}" for a in names for b in names if a != b]
    assert [text for *_, text in sorted(cells) if text] == expected
    assert tab.column("Rival") == names[1:]


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("solo", {"Ranking": "only ranked bot", "Bots": "hasty wins", "Seats": "no seats"}),
        ("one game", {"Ranking": "its fixed seat affects its rating", "Head to head": "nothing to compare"}),
    ],
)
def test_every_page_copes_with_an_odd_run(tab, url, run, expected):
    shown = {title: tab.texts("[data-testid=stMain]")[0] for title in every_page(tab, url, run)}
    for title, text in expected.items():
        assert text in shown[title]


@pytest.mark.parametrize("game", GAMES)
def test_every_page_shows_a_damaged_run_of_two_bots_and_a_description_stays_text(tab, url, store, game):
    results = results_of(store, f"pair {game}")
    for title in every_page(tab, url, results.name):
        assert "is damaged or missing, and is not counted" in tab.texts(".alea-warning")[0]
        if title == "Ranking":
            assert set(tab.column("Bot")) == {"shaky", "random", *["house"] * (game == "chip-trick")}
            address = tab.page.get_by_role("link", name="shaky").first.get_attribute("href")
    tab.visit(f"{url}/{address.replace('shaky', 'random')}")
    assert tab.texts("[data-testid=stCode]")[0].startswith(f"alea diagnose random --game {game} --players 2")
    tab.visit(f"{url}/{address}")
    assert tab.answer.startswith("shaky ranks")
    assert tab.texts(".alea-quote") == [MARKUP]
    assert tab.page.locator(READ_AS_MARKUP).count() == 0
    faults = results.examples("fault")
    assert tab.column("Message") == faults["message"].to_list() != []
    tab.page.get_by_text("Tracebacks").click()
    tab.page.get_by_text(SECRET_SOURCE).wait_for()
    examples = faults.select("game", "seat").to_dicts() + [
        {"game": loss.game, "seat": loss.seat} | ({"step": loss.lead.move} if loss.lead else {})
        for loss in worst_losses(results)["shaky"]
    ]
    assert [link.get_attribute("href") for link in tab.page.locator("td a[href*=replay]").all()] == [
        f"./replay?{urlencode({'run': results.name, **example})}" for example in examples
    ]


@pytest.mark.parametrize("game", GAMES)
def test_every_page_shows_200_bots_in_mid_run_and_their_names_stay_text(tab, url, store, game):
    board = results_of(store, f"crowd {game}").leaderboard
    assert board["elo_low"].null_count() > 0
    with RunFolder.open(Store(store), f"crowd {game}").writing():
        for title in every_page(tab, url, f"crowd {game}"):
            assert "is being played" in tab.texts(".alea-warning")[0]
            assert title not in WITH_ESTIMATES[:-1] or MARKUP in tab.answer
            if title == "Ranking":
                assert tab.column("Bot") == board["bot"].to_list()
                assert first_chart(tab).locator(".ytick").count() == 10
                first_chart(tab).locator(".scatterlayer .point").nth(2).hover(force=True)
                assert MARKUP in tab.page.locator(".hovertext").text_content()


def test_the_link_holds_the_chosen_bots_and_they_carry_over(tab, url, store):
    names = results_of(store, "crowd 216").leaderboard["bot"].to_list()
    tab.visit(f"{url}/scores?{urlencode({'run': 'crowd 216', 'bots': [*names[20:23], 'gone']}, True)}")
    tab.page.get_by_text("Choose which").click()
    tab.page.get_by_role("combobox", name="Up to 20 bots").press("Backspace")
    tab.page.wait_for_url(lambda _: linked(tab)["bots"] == names[20:22])
    tab.drawn().open(PAGES[0])
    assert linked(tab)["bots"] == names[20:22]
    assert first_chart(tab).locator(".ytick").count() == 2


@pytest.mark.parametrize(
    ("run", "answer", "warning"),
    [
        ("empty", "No games have been played yet", "alea resume empty"),
        ("unreadable", "cannot be read", "manifest.json is damaged"),
        ("sprung", "3,000 games", "Did you mean 'spring'?"),
    ],
)
def test_a_run_that_cannot_be_shown_says_why(tab, url, run, answer, warning):
    tab.visit(f"{url}/?run={run}")
    assert answer in tab.answer
    assert warning in tab.texts(".alea-warning")[0]


def test_a_choice_goes_into_the_link_and_one_that_a_run_lacks_gives_way(tab, url):
    tab.visit(f"{url}/bot?run=spring&bot=dukcer")
    assert "Did you mean 'ducker'?" in tab.texts(".alea-warning")[0]
    assert tab.choose("Bot", "lowest").answer.startswith("lowest ranks")
    assert tab.page.url.endswith("/bot?run=spring&bot=lowest")
    tab.choose("Bot", "highest").page.go_back()
    tab.page.get_by_text("lowest ranks").wait_for()
    tab.drawn().choose("Run", "one game").page.get_by_text("random wins").wait_for()
    assert tab.drawn().page.url.endswith("/bot?run=one+game&bot=random")
    assert not any("Unknown" in warning for warning in tab.texts(".alea-warning"))


def test_bots_share_no_colour_while_one_is_free_whatever_their_order():
    names = [f"bot{number}" for number in range(len(PALETTE))]
    assert {bot_colours(names)[name] for name in names} == set(PALETTE)
    assert bot_colours(names) == bot_colours(reversed(names))
