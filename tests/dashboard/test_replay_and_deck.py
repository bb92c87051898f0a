"""The Replay and Deck pages in a real browser. They share a server and a tab, which are slow to start."""

import re
import shlex
import signal
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

import sim
from dashboard.pages import deck, replay, what_if
from sim.games.dice216.decks.files import parse_deck, read_deck
from sim.games.dice216.options import Options
from sim.replay.chances import chances_in, imagine_outlooks
from sim.replay.coach import review
from sim.replay.replayer import Replayer
from sim.service.access import ORGANISER
from sim.spreadsheets.reading import MOST_BYTES
from sim.store import Store
from sim.store.runs import RunFolder
from tests.dashboard.runs import MARKUP
from tests.support.bot_files import write_bot
from tests.support.browser import PATIENCE_MS, Tab, dashboard_of, pick, type_into
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

CLUMSY = f"""\
print("secret", view.hand, {MARKUP!r})
private_line = 1 / (view.round - 2)
return view.legal[0]"""
MOODY = "calls.append(1)\nreturn view.legal[0] if len(calls) > 20 else None"
DECK = (
    f'name,kind,faces,total,points,copies\n"{MARKUP}",contains,1 2,,8,1\n,pair,,,5,4\n=1+1,sum_is,,7,10,1\n'
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    top = tmp_path_factory.mktemp("table")

    def play(name, game, bots, games, **more):
        sim.run(game, bots, games=games, seed=1, fixed_seats=True, name=name, workers=0, results=top, **more)
        return RunFolder.open(Store(top), name)

    (top / "mine.csv").write_text(DECK)
    play("dice", "216", ["random", "hasty"], 4, rules={"deck": str(top / "mine.csv"), "display": 2})
    odd = play("odd", "chip-trick", [write_bot(top, "moody", MOODY, "calls = []"), "random", "random"], 30)
    odd.shard_path(odd.shards_on_disk()[0]).write_bytes(b"not Parquet")
    odd.replace_manifest(odd.manifest.model_copy(update={"deals": 40, "games": 40}))  # as if in progress
    play("spring", "chip-trick", [write_bot(top, "clumsy", CLUMSY), "ducker", "random"], 3)
    return top


@pytest.fixture(scope="module")
def url(folder):
    def files():
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}

    before = files()
    with dashboard_of(folder) as (command, address):
        yield address
        assert "Traceback" not in command.stdout + command.stderr
        command.send(signal.SIGKILL)
        assert command.survivors() == {}, "A replay's processes outlived the server."
    assert files() == before, "The dashboard wrote to the store."


@pytest.fixture(scope="module")
def tab(browser):
    opened = Tab(browser, viewport={"width": 1440, "height": 1400})
    opened.frames = []
    opened.page.on("websocket", lambda socket: socket.on("framereceived", opened.frames.append))
    return opened


def link_of(tab):
    return dict(parse_qsl(urlsplit(tab.page.url).query))


def shows(tab, selector, text):
    expect(tab.page.locator(selector).first).to_contain_text(text)
    return tab.drawn()


def click(tab, name):
    tab.page.get_by_role("button", name=name).first.click()


def replay_of(folder, run, index):
    with Replayer(RunFolder.open(Store(folder), run)) as replayer:
        return replayer.replay(index)


def test_a_link_opens_a_seats_view_and_nothing_hidden_reaches_the_browser(tab, url, folder):
    whole = replay_of(folder, "spring", 1)
    fault = next(step for step in whole.steps if step.fault)
    hidden = [b"secret", b"private_line", b"clumsy is dealt", b"clumsy totals", b"a random move"]
    tab.frames.clear()
    tab.visit(f"{url}/replay?run=spring&game=1&seat=1&step={fault.number}")
    shows(tab, ".alea-move", fault.words)
    tab.page.keyboard.press("ArrowLeft")
    shows(tab, ".alea-move", f"Move {fault.number - 1} of")
    click(tab, re.compile(r"Next\b(?! round)"))
    shows(tab, ".alea-move", f"Move {fault.number} of")
    assert [text for text in hidden if text in b"".join(tab.frames)] == []
    assert b"ducker is dealt" in b"".join(tab.frames)
    assert tab.page.get_by_role("img", name="a hidden").count() > 0

    pick(tab.page, "Show", "Everything")
    shows(tab, ".alea-moment.fault", "ZeroDivisionError")
    assert all(text in b"".join(tab.frames) for text in hidden)
    assert tab.page.get_by_role("img", name="a hidden").count() == 0
    assert fault.output.strip() in [text.strip() for text in tab.texts("code")]
    assert MARKUP in fault.output
    assert link_of(tab) == {"run": "spring", "game": "1", "seat": "all", "step": str(fault.number)}


def test_a_worst_loss_leads_to_its_game_and_the_coach_to_its_marks(tab, url, folder):
    tab.visit(f"{url}/replay?run=dice&seat=0&coach=on")
    lesson = review(
        replay_of(folder, "dice", 0).seen_by(0), RunFolder.open(Store(folder), "dice").manifest.seed
    )
    assert len(tab.texts(".alea-moment.mark")) == len(lesson.mistakes) > 0
    mark = max(lesson.mistakes, key=lambda each: each.step.number)
    click(tab, re.compile(f"^Move {mark.step.number}$"))
    shows(tab, ".alea-note", f"Better: it {mark.words}")
    assert link_of(tab)["step"] == str(mark.step.number)
    whole = replay_of(folder, "dice", 0)
    seed = RunFolder.open(Store(folder), "dice").manifest.seed
    chances = chances_in(whole.seen_by(0), imagine_outlooks(whole, seed))
    turns = chances.turning_points
    assert len(tab.texts(".alea-moment.turn")) == len(turns) > 0
    tab.page.locator(f".st-key-turn-{turns[0].before.number} button").click()
    shows(tab, ".alea-move", f"Move {turns[0].before.number} of")
    marked = "at => document.querySelector('.alea-chart').layout?.shapes.at(-1).x0 === at"
    tab.page.wait_for_function(marked, arg=turns[0].before.number)
    drawn = tab.page.evaluate("document.querySelector('.alea-chart').data.filter(t => t.name).map(t => t.y)")
    assert drawn == [[chance.estimate.value for chance in line] for line in chances.by_seat]
    worst = sim.open_run("dice", results=folder).games().collect()
    first = tab.page.locator(".alea-table a").first
    linked = dict(parse_qsl(urlsplit(first.get_attribute("href")).query))
    scores = worst.filter(game=int(linked["game"]))["score"]
    assert tab.column("Points behind at the end")[0] == str(scores.max() - scores.min())
    then = replay_of(folder, "dice", int(linked["game"])).steps[int(linked["step"]) - 1].before
    lead = then.scores[scores.arg_min()] - then.scores[scores.arg_max()]
    assert tab.column("Before it lost")[0] == f"led by {lead} points after round {then.round - 1}"

    pick(tab.page, "Run", "spring")  # opens at its first fault
    shows(tab, ".alea-move", "after a fault")
    assert tab.column("Fault") == ["exception"] * 3


def test_a_game_that_cannot_be_shown_as_it_was_says_why(tab, url):
    def warns(text):
        expect(tab.page.locator(".alea-warning").filter(has_text=text)).to_be_visible()
        tab.drawn()

    tab.visit(f"{url}/replay?run=odd&game=first&seat=7&step=-4")
    warns("The link's game 'first' is not a number")
    for index, text in (
        (40, "has no game 40. Give an index from 0 to 39"),
        (0, "Game 0 of 'odd' is in the damaged shard"),
        (35, "has not been played yet"),
        (29, "no player in seat '7'"),
    ):
        tab.page.get_by_role("spinbutton").fill(str(index))
        tab.page.keyboard.press("Enter")
        warns(text)
        assert tab.answer == "This game cannot be replayed."
    pick(tab.page, "Show", "Everything")
    warns("moody does not repeat itself")


def test_where_bots_cannot_be_confined_a_link_alone_runs_none(folder, monkeypatch):
    def script(folder):
        from dashboard.pages import replay
        from tests.dashboard.runs import results_of

        replay.show(results_of(folder, "spring"))

    def is_drawn(app):
        assert not app.exception
        return any("alea-board" in each.proto.body for each in app.main.get("html"))

    for module in ("dashboard.replays.viewer", "sim.replay.replayer"):
        monkeypatch.setattr(f"{module}.confinement_gap", lambda: "Bots are not confined.")
    app = AppTest.from_function(script, args=(folder,), default_timeout=PATIENCE_MS / 1000).run()
    assert (is_drawn(app), len(app.button)) == (False, 0), "A visitor may not agree to it."
    monkeypatch.setattr("dashboard.visit.viewer", lambda: ORGANISER)
    assert not is_drawn(app.run())
    assert is_drawn(app.button[0].click().run())


def upload(tab, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    tab.page.locator("input[type=file]").set_input_files(file)


def odds_column(tab, heading):
    table = tab.page.locator(".alea-table").last
    place = table.locator("th").all_text_contents().index(heading)
    return table.locator(f"td:nth-child({place + 1})").all_text_contents()


def test_a_designer_uploads_mends_and_saves_a_deck_and_loses_no_edit(tab, url, tmp_path):
    tab.visit(f"{url}/deck?from=run+dice")
    assert odds_column(tab, "Card") == [MARKUP, "a pair", "=1+1"]
    assert odds_column(tab, "First rolls of 216") == ["30", "90", "15"]
    assert "display=2" in tab.texts("code")[0]

    faulty = "Mine\n\n" + DECK.replace("1 2", "1 7").replace(",10,", ",ten,")
    upload(tab, "my deck.csv", faulty.encode("utf-16"))
    shows(tab, ".alea-answer", "2 problems")
    assert list(zip(tab.column("Row"), tab.column("Column"), strict=True)) == [
        ("4", "faces"),
        ("6", "points"),
    ]
    type_into(tab, 0, 3, "1-3")
    shows(tab, ".alea-answer", "1 problem ")
    pick(tab.page, "Start from", "stand-in")
    shows(tab, ".alea-answer", "70 cards")
    pick(tab.page, "Start from", "file my deck.csv")
    shows(tab, ".alea-answer", "1 problem ")
    type_into(tab, 2, 5, "11")
    shows(tab, ".alea-answer", "6 cards")

    upload(tab, "full.csv", DECK.encode().ljust(MOST_BYTES, b"\n"))  # the server lets the largest deck in
    shows(tab, ".st-key-alea-deck-refusal", "over 20,000 rows")
    tab.visit(tab.page.url)
    assert odds_column(tab, "Points") == ["8", "5", "11"]
    assert tab.page.locator("[data-testid=stMain] :is(a, img)").count() == 0
    for form in ("CSV", "xlsx"):
        with tab.page.expect_download() as started:
            click(tab, f"Save as {form}")
        started.value.save_as(saved := tmp_path / started.value.suggested_filename)
        cards = [(card.name, card.faces, card.points) for card in read_deck(saved).objectives]
        assert cards == [(MARKUP, (1, 3), 8), ("", (), 5), ("=1+1", (), 11)]
    rule, _, file = shlex.split(tab.texts("code")[0])[4].partition("=")
    assert Options.parse({rule: tmp_path / file}).deck.objectives == read_deck(saved).objectives


def saved_without_enter(tab, points):
    """The first card's points in the file, if Save is clicked while their cell is being typed in."""

    def is_typing():
        tab.page.locator("[data-testid=stDataFrame] .dvn-scroller").dblclick(position={"x": 760, "y": 52})
        tab.page.wait_for_timeout(200)  # between two tries
        return tab.page.locator(".gdg-input").count()

    wait_until(is_typing)
    tab.page.locator(".gdg-input").fill(str(points))
    with tab.page.expect_download() as started:
        click(tab, "Save as CSV")
    return parse_deck(started.value.path().read_bytes(), "saved").objectives[0].points


def test_an_edit_is_saved_without_enter_and_outlasts_another_page_and_a_reload(browser, url):
    tab = Tab(browser, viewport={"width": 1440, "height": 1400}).visit(f"{url}/deck")
    assert [saved_without_enter(tab, points) for points in (31, 32)] == [31, 32]
    tab.open(what_if.PAGE).page.reload()
    tab.drawn().open(deck.PAGE).page.wait_for_url(lambda address: "cards=" in address)
    assert odds_column(tab.drawn(), "Points")[0] == "32"
    click(tab, "Undo all edits")
    tab.page.wait_for_url(lambda address: "cards=" not in address)
    assert odds_column(tab.drawn(), "Points")[0] == "8"
    tab.page.close()


def test_one_press_of_back_leaves_a_replay_however_many_steps_were_taken(tab, url):
    start = tab.visit(f"{url}/seats?run=dice").page.url
    tab.open(replay.PAGE)
    for step in (2, 3):
        click(tab, "Next")
        tab.page.wait_for_url(lambda address, step=step: f"step={step}" in address)
    tab.drawn().page.go_back()
    assert tab.page.url == start


# React asks for its turn through a MessageChannel. Delayed, it draws as late as in a busy browser.
DRAW_LATE = """{
    const post = MessagePort.prototype.postMessage;
    MessagePort.prototype.postMessage = function (...message) {
        window.isBusy ? setTimeout(() => post.apply(this, message), 1000) : post.apply(this, message);
    };
}"""


def test_one_press_of_back_returns_to_the_same_link_in_a_browser_that_draws_late(browser, url):
    tab = Tab(browser, viewport={"width": 1440, "height": 1400})
    tab.page.add_init_script(DRAW_LATE)
    start = tab.visit(f"{url}/seats?run=dice").page.url
    tab.page.evaluate("window.isBusy = true")
    tab.open(replay.PAGE).page.evaluate("window.isBusy = false")
    assert (urlsplit(tab.page.url).path, link_of(tab)["step"]) == ("/replay", "1")
    tab.page.go_back()
    assert tab.page.url == start
    tab.page.close()


def test_a_deck_that_is_not_unicode_shows_its_names_and_is_read_again_in_a_chosen_encoding(tab, url):
    tab.visit(f"{url}/deck")
    upload(
        tab,
        "polish.csv",
        "name;kind;points;copies\nBliźnięta;pair;5;3\nŚcieżka;triple;8;2\n".encode("cp1250"),
    )
    shows(tab, ".alea-note", "polish.csv was read as Western European (cp1252) text: 'BliŸniêta', 'Œcie¿ka'.")
    pick(tab.page, "Encoding", "Central European (cp1250)")
    shows(tab, ".alea-note", "polish.csv was read as Central European (cp1250) text: 'Bliźnięta', 'Ścieżka'.")
    assert odds_column(tab.drawn(), "Card") == ["Bliźnięta", "Ścieżka"]
