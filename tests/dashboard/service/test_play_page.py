"""A visitor finishes a game of each kind in a real browser."""

import re
import signal

import psutil
import pytest
from playwright.sync_api import expect

from sim.engine.position import Position, deal_key
from sim.games import get_game
from sim.games.chip_trick import chips
from sim.service import access
from sim.store import Store
from tests.dashboard.runs import MARKUP
from tests.support.browser import Tab, open_browser, pick
from tests.support.registering import register_unchecked
from tests.support.service import service_of, skip_settling

pytestmark = pytest.mark.slow

# It faults in the second trick, so that its process is at work for a while.
CLUMSY = """\
print("printed secret", view.hand)
if len(view.history) >= 6:
    raise ValueError("raised secret")
return view.legal[0]"""
MOVES, CAPTIONS = "[class*=st-key-alea-move-]", ".st-key-alea-page-play .alea-caption"
RAIL, RIGHT_EDGES = "[class*=st-key-alea-rail-]", "all => all.map(each => each.getBoundingClientRect().right)"
# Notes whether the second turn's buttons can be hit at the moment that the turn appears.
WATCH_NEXT_TURN = """() => new MutationObserver(() => {
    const button = document.querySelector(".st-key-alea-rail-1 button");
    if (button) window.atFirst ??= getComputedStyle(button).pointerEvents;
}).observe(document.body, {subtree: true, childList: true, attributes: true})"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    store = tmp_path_factory.mktemp("play")
    access.issue(Store(store), ["ann"])  # so that the browser is a visitor's
    register_unchecked(store, "ann", "clumsy", CLUMSY, description=MARKUP)
    skip_settling(Store(store))
    with service_of(store, "--workers", 0, "--placement-games", 1) as (command, url):
        yield command, url


@pytest.fixture(scope="module")
def tab():
    with open_browser() as browser:
        opened = Tab(browser, viewport={"width": 400, "height": 800})
        opened.frames = []
        opened.page.on("websocket", lambda socket: socket.on("framereceived", opened.frames.append))
        yield opened


def button(tab, name):
    return tab.page.get_by_role("button", name=name)


def choose(tab, option):
    tab.page.get_by_test_id("stRadio").get_by_text(option, exact=True).click()


def own_moves(tab):
    return [said for said in tab.texts(".alea-news .said") if said.startswith("You ")]


def move(tab, press):
    """And waits for the next turn."""
    parity = tab.page.locator(".st-key-alea-rail-1").count()
    press()
    tab.page.locator(f".st-key-alea-rail-{1 - parity}").wait_for()
    tab.drawn()


def finish(tab, next_move):
    """Returns all that the browser had received before the last move."""
    received = b""
    while not button(tab, "Rematch").count():
        received = b"".join(tab.frames)
        move(tab, lambda: next_move.dispatch_event("click"))  # the mouse would wait out each turn's pause
    return received


def test_a_visitor_finishes_216_against_the_house_with_picked_dice_and_a_hint(tab, served):
    tab.visit(f"{served[1]}/play?table=unknown")
    assert "no longer here" in tab.texts(".alea-warning")[0]
    button(tab, "New game").click()
    for option in ("216", "1 and the house", "Short"):
        choose(tab, option)
    expect(tab.page.locator(".alea-rules")).to_contain_text("either of you reaches 30")
    button(tab, "Start the game").click()

    face = button(tab, "Pick the").first.text_content().split()[-1]
    board, rail = (tab.drawn().page.locator(each).bounding_box() for each in (".alea-board", RAIL))
    assert board["y"] + board["height"] <= rail["y"]  # on this phone, the moves cover nothing
    edges = tab.page.locator(f".alea-board .card, .score, {MOVES}").evaluate_all(RIGHT_EDGES)
    assert 0 < min(edges) <= max(edges) <= 400
    button(tab, "Pick the").first.click()
    tab.page.evaluate(WATCH_NEXT_TURN)
    move(tab, button(tab, f"Reroll the {face}").dblclick)
    assert own_moves(tab) == [f"You reroll the {face}."]
    assert tab.page.evaluate("window.atFirst") == "none"

    button(tab, "Hint").click()
    hinted = tab.page.locator(f"{MOVES} button[kind=primary]")
    verb = hinted.text_content().split()[0].lower()
    assert tab.texts(".alea-hint")[0].startswith(f"In your place, expert {verb}")
    move(tab, hinted.click)
    assert any(said.startswith("house takes") for said in tab.texts(".alea-news .new .said"))

    finish(tab, tab.page.locator(f"{MOVES} button").last)
    own, house = map(int, tab.texts(".score .number"))
    assert max(own, house) >= 30
    assert tab.answer == ("You win." if own > house else "The house wins.")
    button(tab, "New game").click()


def test_a_rounds_showdown_is_shown_before_the_next_deal(tab, served):
    tab.visit(f"{served[1]}/play")
    for option in ("12 Chip Trick", "Full game", "halved"):
        choose(tab, option)
    expect(tab.page.locator(".alea-rules")).to_contain_text("counts half")
    button(tab, "Start the game").click()
    onward = tab.page.locator(f"{MOVES} button, .st-key-alea-showdown button").first
    while onward.text_content() != "Deal the next round":
        pressed = onward.element_handle()
        pressed.dispatch_event("click")
        pressed.wait_for_element_state("hidden")
    assert tab.drawn().answer == "Round 1 is over."
    assert "A total over 21 counts half, and the highest count is" in tab.texts(".result")[0]
    assert sorted(map(int, tab.texts(".seat .face"))) == list(range(1, 13))
    onward.click()
    expect(tab.page.locator(".felt .facts")).to_contain_text("Round 2")
    button(tab, "New game").click()
    choose(tab, "bust")


def test_a_visitor_finishes_chip_trick_against_a_users_bot_and_is_sent_nothing_hidden(tab, served):
    command, url = served
    if not tab.page.url.startswith(url):
        tab.visit(f"{url}/play")
    for option in ("12 Chip Trick", "Short"):
        choose(tab, option)
    expect(tab.page.locator(".alea-rules")).to_contain_text("first to 1 tile wins")
    pick(tab.page, "Opponent 1", "ann/clumsy")
    expect(tab.page.locator(CAPTIONS).first).to_have_text(MARKUP)
    tab.frames.clear()
    button(tab, "Start the game").click()

    button(tab, "Hint").click()
    hinted = tab.page.locator(f"{MOVES} button[kind=primary]")
    chip = hinted.text_content().removeprefix("Play ")
    assert re.fullmatch(f"In your place, champion (leads|plays) {chip}.", tab.texts(".alea-hint")[0])
    move(tab, hinted.click)
    story, link = tab.texts(".alea-news"), tab.page.url
    tab.page.reload()
    assert tab.drawn().texts(".alea-news") == story

    received = finish(tab, tab.page.locator(f"{MOVES} button").first).decode(errors="replace")
    assert "ann/clumsy has forfeited (exception)" in tab.texts(".alea-warning")[0]
    assert tab.texts(".result")[0].count(" total") >= 3
    assert "clumsy" not in tab.answer
    seed = re.search(r"the seed (\w+)", tab.texts(CAPTIONS)[-1])[1]
    game, seat = get_game("chip-trick"), tab.texts(".seat .name").index("You")
    dealt = Position.dealt(game, game.options().record(3), deal_key(seed, 0))["hands"][seat]
    assert f"You are dealt {', '.join(map(str, chips.ascending(dealt)))}." in received
    assert [text for text in (seed, " is dealt", " totals ") if text in received] == []
    boards = re.findall(r'class="alea-board".*?class="key"', received)
    assert {board.count("Total of the chips in sight") for board in boards} == {2}
    assert b" secret" not in b"".join(tab.frames)

    button(tab, "Rematch").click()
    tab.page.wait_for_url(lambda now: now != link)
    move(tab, tab.page.locator(f"{MOVES} button").first.click)
    assert tab.texts(".seat .name").index("You") == (seat + 1) % 3
    zygotes = [child for child in psutil.Process(command.pid).children() if "zygote" in str(child.cmdline())]
    assert sum(len(zygote.children()) for zygote in zygotes) == 1
    assert "Traceback" not in command.stderr
    command.send(signal.SIGKILL)
    assert command.survivors() == {}, "A bot's process outlived the server."
