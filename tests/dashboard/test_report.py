"""The one file that `alea report --html` writes."""

import base64
import io
import re

import polars as pl
import pytest

from dashboard.page import RunPage, all_pages
from dashboard.report.writing import as_html
from dashboard.sheet import Sheet
from sim.cli.launcher import write_report
from sim.errors import AleaError
from sim.reports import run
from tests.dashboard.runs import MARKUP, READ_AS_MARKUP, SECRET_SOURCE, results_of
from tests.support.browser import Tab

pytestmark = pytest.mark.slow

ALL_DRAWN = """() => [...document.querySelectorAll('.alea-chart')]
    .every(chart => !chart.checkVisibility() || chart.querySelector('.cartesianlayer g'))"""


@pytest.fixture(scope="module")
def file(store, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "pair.html"
    write_report(results_of(store, "pair 216"), path)
    return path


def test_a_report_draws_every_page_on_a_phone_and_asks_for_nothing(browser, store, file):
    results = results_of(store, "pair 216")
    tab = Tab(browser, viewport={"width": 400, "height": 800}, color_scheme="dark")
    tab.page.goto(file.as_uri())
    tab.page.wait_for_function(ALL_DRAWN)
    titles = [page.title for page in all_pages() if isinstance(page, RunPage) and page.title != "Replay"]
    assert tab.texts("nav a") == tab.texts("section > .page") == titles
    assert tab.texts(".alea-answer")[0].startswith(run.verdict(results).headline)
    assert tab.page.locator(".js-plotly-plot:visible").count() >= len(titles)
    assert pl.read_csv(io.BytesIO(tab.download()))["Bot"].to_list() == results.leaderboard["bot"].to_list()

    answer = tab.page.locator("#bot .alea-answer:visible")
    for name in results.leaderboard["bot"][::-1]:
        tab.page.locator("#bot select:visible").select_option(label=name)
        assert answer.text_content().startswith(name)
    last = results.leaderboard["bot"][-1]
    tab.page.locator("#ranking").get_by_role("link", name=last).first.click()
    answer.filter(has_text=last).wait_for()
    tab.page.wait_for_function(ALL_DRAWN)
    assert MARKUP in tab.texts(".alea-quote")
    assert tab.page.locator(f"{READ_AS_MARKUP}, a:not([href^='#'], [download])").count() == 0
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 400
    assert (tab.errors, [url for url in tab.requests if not url.startswith("data:")]) == ([], [file.as_uri()])


def test_no_choice_in_a_report_changes_another(store):
    text = as_html(results_of(store, "spring")).partition("<script>")[0]
    views = dict(re.findall(r'class="view" id="(balance-\d+)"(.*?)(?=class="view"|</section>)', text, re.S))
    boxes = {name: re.findall(r"<select>(.*?)</select>", view) for name, view in views.items()}
    chosen = {name: [re.search(r" selected>(.*?)<", box)[1] for box in own] for name, own in boxes.items()}
    for name, own in boxes.items():
        for place, box in enumerate(own):
            for target, option in re.findall(r'value="(.*?)".*?>(.*?)<', box):
                assert chosen[target] == [*chosen[name][:place], option, *chosen[name][place + 1 :]]
    assert len(boxes["balance-0"]) == 2
    assert "(not in this report)" in text


def test_a_report_holds_no_path_no_source_and_no_seed_of_games_to_come(store, file):
    text = file.read_text(encoding="utf-8").partition("<script>")[0]
    tables = [base64.b64decode(table).decode() for table in re.findall(r"text/csv;base64,([^\"]*)", text)]
    assert any("ValueError" in table for table in tables)
    for secret in (store.name, "/home/", "my bots", "weights.bin", SECRET_SOURCE, "alea resume", "Seed"):
        assert secret not in text + "".join(tables)


def test_a_reports_links_lead_to_its_own_views_and_other_links_become_text(file):
    text = file.read_text(encoding="utf-8").partition("<script>")[0]
    addresses = set(re.findall(r'<a href="([^"]*)"', text))
    assert {"#bot-0", "#bot-1"} <= addresses <= {f"#{name}" for name in re.findall(r' id="([^"]*)"', text)}
    assert "Worst losses" in text  # whose games lead to replays on the page


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No file: '/home/ann/my bots/a.bin'.", "No file: '(a path)'."),
        (r"in C:\Users\ann\a.py or ~/ann/a.py:7", "in (a path) or (a path)"),
        ("reads /srv/my store/runs/a now", "reads (a path) now"),
        ("1/2/3 and/or <b>x</b>, a / b", "1/2/3 and/or <b>x</b>, a / b"),
    ],
)
def test_paths_are_taken_out_of_text(text, expected):
    assert Sheet({}, ["/srv/my store"]).without_paths(text) == expected


def test_a_report_replaces_only_an_earlier_report_and_a_bad_place_is_explained(store, tmp_path):
    results = results_of(store, "empty")
    (tmp_path / "mine.html").write_text("mine")
    (tmp_path / "folder.html").mkdir()
    for name, cause in (
        ("mine.html", "is not an Alea report"),
        ("folder.html", "is a folder"),
        ("none/a.html", "no folder"),
        ("a.pdf", "End its name in .html"),
        (f"{'a' * 300}.html", "Cannot write"),
        (store / "runs/empty/a.html", "the store's own files"),
    ):
        with pytest.raises(AleaError, match=cause):
            write_report(results, tmp_path / name)
    for _ in range(2):
        write_report(results, tmp_path / "a.HTML")
    assert "No games have been played yet" in (tmp_path / "a.HTML").read_text(encoding="utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.HTML", "folder.html", "mine.html"]
    assert (tmp_path / "mine.html").read_text() == "mine"
