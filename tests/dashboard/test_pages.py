"""What a real browser finds on the pages of real runs."""

import pytest

from dashboard.page import RunPage, all_pages
from dashboard.theme import PALETTE, bot_colours
from sim.tournament import report
from tests.dashboard.runs import MARKUP, results_of
from tests.support.browser import Tab, dashboard_of

PAGES = [page for page in all_pages() if isinstance(page, RunPage)]


@pytest.fixture(scope="module")
def url(store):
    def files():
        return {path: path.stat().st_mtime_ns for path in store.rglob("*")}

    before = files()
    with dashboard_of(store) as (command, address):
        yield address
        assert "Traceback" not in command.stderr
    assert files() == before, "The dashboard wrote to the store."


@pytest.fixture(scope="module")
def tab(browser):
    return Tab(browser, viewport={"width": 1440, "height": 900})


def every_page(tab, url, run):
    """Yields each page's title once it is drawn, going from one to the next by the menu."""
    tab.visit(f"{url}/?run={run}")
    yield PAGES[0].title
    for page in PAGES[1:]:
        before = tab.answer
        tab.page.get_by_role("link", name=page.title).click()
        tab.page.get_by_text(before).wait_for(state="detached")
        tab.drawn()
        yield page.title


def test_the_newest_run_opens_with_its_bots_in_ranked_order(tab, url, store):
    board = results_of(store, "spring").leaderboard
    ranked = board["bot"].to_list()
    assert ranked != list(results_of(store, "spring").manifest.labels)
    tab.visit(url)
    assert tab.page.url.endswith("?run=spring")
    assert ranked[0] in tab.answer
    assert tab.column("Bot") == ranked
    assert tab.column("Elo") == [
        report.with_margin(*row) for row in board.select("elo", "elo_low", "elo_high").rows()
    ]
    ticks = tab.page.locator(".ytick text").all()
    assert [
        tick.text_content() for tick in sorted(ticks, key=lambda tick: tick.bounding_box()["y"])
    ] == ranked


def test_every_page_leads_with_an_estimate_and_keeps_the_run_its_notes_and_its_colours(tab, url, store):
    (stand_in, *_) = report.notes(results_of(store, "dice"))
    dots = set()
    for _ in every_page(tab, url, "dice"):
        assert "±" in tab.answer
        assert "run=dice" in tab.page.url
        assert stand_in in tab.texts(".alea-note")
        assert tab.page.locator(".js-plotly-plot").count() == 1
        for dot in tab.page.locator(".alea-dot").all():
            dots.add((dot.locator("..").text_content(), dot.get_attribute("style")))
    assert len(dots) == len(dict(dots)) == len({colour for _, colour in dots}) > 1


def test_the_heat_map_shows_the_share_of_the_rows_bot(tab, url, store):
    results = results_of(store, "spring")
    names = results.leaderboard["bot"].to_list()
    shares = {(pair["bot"], pair["rival"]): pair["value"] for pair in results.head_to_head().to_dicts()}
    tab.visit(f"{url}/head-to-head?run=spring")
    cells = tab.page.locator(".heatmap-label text").evaluate_all(
        "cells => cells.map(c => [+c.getAttribute('y'), +c.getAttribute('x'), c.textContent])"
    )
    expected = [f"{shares[a, b] * 100:.0f}" for a in names for b in names if a != b]
    assert [text for *_, text in sorted(cells) if text] == expected
    assert tab.column("Rival") == names[1:]


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        ("house", {"Ranking": "house", "Head to head": "house", "Scores": "house", "Seats": "house"}),
        ("solo", {"Ranking": "only ranked bot", "Seats": "no seats"}),
        ("one game", {"Ranking": "mixed up with the seats", "Head to head": "nothing to compare"}),
        ("damaged", dict.fromkeys(["Ranking", "Seats"], "is damaged or missing, and is not counted")),
    ],
)
def test_every_page_copes_with_an_odd_run(tab, url, run, expected):
    shown = {title: tab.texts("[data-testid=stMain]")[0] for title in every_page(tab, url, run)}
    for title, text in expected.items():
        assert text in shown[title]


def test_a_field_of_200_is_listed_whole_and_its_names_stay_text(tab, url, store):
    board = results_of(store, "crowd").leaderboard
    assert board["elo_low"].null_count() > 0
    for title in every_page(tab, url, "crowd"):
        if title == "Ranking":
            assert tab.column("Bot") == board["bot"].to_list()
            assert len(tab.texts(".ytick")) == 10
            tab.page.locator(".scatterlayer .point").nth(2).hover(force=True)
            assert MARKUP in tab.page.locator(".hovertext").text_content()
        assert title == "Seats" or MARKUP in tab.answer
        assert tab.page.locator("[data-testid=stMain] :is(a, img)").count() == 0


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


def test_choosing_a_run_puts_it_in_the_link(tab, url):
    tab.visit(f"{url}/scores?run=spring")
    tab.page.get_by_role("combobox").click()
    tab.page.get_by_role("option", name="one game").click()
    tab.page.get_by_text("random averages").wait_for()
    assert tab.drawn().page.url.endswith("/scores?run=one+game")


def test_bots_share_no_colour_while_one_is_free_whatever_their_order():
    names = [f"bot{number}" for number in range(len(PALETTE))]
    assert {bot_colours(names)[name] for name in names} == set(PALETTE)
    assert bot_colours(names) == bot_colours(reversed(names))
