"""The page What if, in a real browser."""

import pytest

from dashboard.pages import deck, what_if
from sim.games.dice216.decks.files import stand_in_deck
from sim.games.dice216.decks.saving import deck_csv
from sim.reports import sweep as sweep_report
from sim.store import Store
from sim.store.sweeps import SweepFolder
from sim.studies.sweep.runner import resume_sweep, start_sweep
from sim.tournament.runner import PlayContext
from tests.support.browser import Tab, dashboard_of
from tests.support.plans import plan_sweep

pytestmark = pytest.mark.slow

MARKUP = "<img src=c.png> **d** %{y}.csv"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("sweeps")


@pytest.fixture(scope="module")
def visit(store, browser):
    tab = Tab(browser, viewport={"width": 1440, "height": 900})
    with dashboard_of(store) as (command, url):
        yield lambda query="": tab.visit(f"{url}/what-if?{query}")
        assert "Traceback" not in command.stderr


def plan(store, vary):
    return plan_sweep("216", vary, "hasty,tactician", Store(store), games=400, seed=1)


def test_from_no_sweep_to_one_that_finishes_while_it_is_shown(store, visit):
    tab = visit()
    assert tab.answer == "There are no sweeps yet."
    assert all(code.startswith("alea sweep ") and str(store) in code for code in tab.texts(".alea-code"))

    planned = plan(store, {"target": "40,80"})
    folder = SweepFolder.create(Store(store), "waiting", planned.record, planned.copies())
    assert visit().answer.startswith("No variants have been compared yet")
    assert tab.column("State") == ["waiting", "waiting"]
    assert "alea resume waiting" in tab.texts(".alea-warning")[0]

    sweep = resume_sweep(folder, PlayContext(0))
    tab.page.get_by_text("All that clearly changes").wait_for()
    assert tab.drawn().answer.startswith(sweep_report.verdict(sweep).headline)
    lengths = [row for row in sweep.rows if row.measure.kind == "rounds"]
    assert tab.column("Difference") == ["", str(sweep_report.difference(lengths[1]))]
    assert tab.column("Clear") == ["", "yes"]

    assert visit("sweep=waiting&baseline=target%3D80").answer.startswith("With target=40 instead of 80")

    start = tab.open(deck.PAGE).page.url
    assert "sweep=waiting" in tab.open(what_if.PAGE).page.url
    tab.page.go_back()
    assert tab.page.url == start


def test_a_link_restores_the_measure_and_names_stay_text_also_in_a_damaged_sweep(store, visit):
    (store / MARKUP).write_bytes(deck_csv(stand_in_deck()))
    decks = {"deck": ["stand-in", store / MARKUP], "players": "2,3"}
    sweep = start_sweep(plan(store, decks), Store(store), "decks", PlayContext(0))
    run = sweep.folder.run(1)
    run.shard_path(run.shards_on_disk()[0]).write_bytes(b"not Parquet")

    tab = visit("sweep=decks&measure=Wins+of+seat+0")
    assert tab.column("Variant") == [sweep.variants[variant].label for variant in (0, 2, 3)]
    assert tab.column("Wins of seat 0, %")[0] == tab.column("Wins of seat 0, %")[1]
    assert tab.column("Against") == ["", "deck=stand-in", "players=2"]
    assert tab.texts(".heatmap-label")[0].startswith(tab.column("Wins of seat 0, %")[0].split()[0])
    assert "of decks.1 is damaged" in tab.texts(".alea-warning")[1]
    assert [url for url in tab.requests if url.endswith("c.png")] == []

    (sweep.folder.path / "sweep.json").write_text("{")
    assert visit("sweep=decks").answer.startswith("This sweep cannot be read")
